"""C++ shares its tables with C."""

from whydb.sources.code.languages.c.usage import CUsage

USAGE = CUsage

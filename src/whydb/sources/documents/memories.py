"""Read what a Spec Kit memory keeps outside its frontmatter: trigger phrases, and its tier."""

import re

from whydb.patterns import pattern
from whydb.sources.documents.frontmatter import Header
from whydb.sources.documents.headers import loose_fields
from whydb.sources.documents.metadata import Metadata, metadata

# Found by their text alone: a memory quotes cut-off conversations, whose fences are never closed.
_YAML_BLOCK = pattern(r"(?ms)^```ya?ml[ \t]*\n(.*?)(?:^```|\Z)")
_METADATA_HEADING = pattern(r"(?im)^#{1,6} [\d. ]*(?:memory )?metadata[ \t]*$")
_PHRASES_SECTION = pattern(r"(?im)^#{2,6} [\d. ]*trigger phrases[ \t]*\n\s*((?:[-*] .*\n?)+)")
# A memory that was migrated keeps its former frontmatter somewhere in its text.
_PHRASES_FIELD = pattern(r"(?m)^trigger_?[pP]hrases:.*(?:\n[ \t]*- .*)*")
_PHRASES_LINE = pattern(r"(?im)^(?:> |<!-- )?\**trigger[ _]phrases(?:\*\*:|:\*\*|:(?=.*-->))(.*)")
_QUOTES = " \t\"'`"


def with_memory_fields(meta: Metadata, lines: list[str], code_lines: set[int]) -> Metadata:
    """The frontmatter's tier comes first. Phrases count wherever they stand."""
    text = "\n".join(lines)
    block = _read(_metadata_block(text))
    prose = "\n".join(line for number, line in enumerate(lines, 1) if number not in code_lines)
    listed = [line[2:] for items in _PHRASES_SECTION.findall(prose) for line in items.split("\n")]
    for field in _PHRASES_FIELD.findall(prose):
        listed += _read(field).triggers
    for line in _PHRASES_LINE.findall(prose):
        listed += re.split(r"[,|]", line.partition("-->")[0])
    phrases = [*meta.triggers, *block.triggers, *(phrase.strip(_QUOTES) for phrase in listed)]
    return meta._replace(
        triggers=list(dict.fromkeys(filter(None, phrases))), tier=meta.tier or block.tier
    )


def _read(source: str) -> Metadata:
    return metadata(Header(loose_fields(source), body="", body_line=1, flaws=(), lines={}))


def _metadata_block(text: str) -> str:
    """The YAML under the last "Memory metadata" heading, or else that which ends the file."""
    if headings := list(_METADATA_HEADING.finditer(text)):
        block = _YAML_BLOCK.search(text, headings[-1].end())
        return block[1] if block else ""
    blocks = list(_YAML_BLOCK.finditer(text))
    return blocks[-1][1] if blocks and not text[blocks[-1].end() :].strip() else ""

"""TypeScript uses names as JavaScript does."""

from whydb.sources.code.languages.javascript.usage import JavaScriptUsage

USAGE = JavaScriptUsage

"""Find a document's headings, its code blocks and its first paragraph, whatever its markup."""

from whydb.patterns import pattern
from whydb.sources.documents.markups import asciidoc, markdown, org, restructured
from whydb.sources.documents.markups.records import Outline

_MARKDOWN_SIGN = pattern(r"#{1,6} \w|```")
_BY_SUFFIX = {
    "rst": restructured.outline,
    "adoc": asciidoc.outline,
    "asciidoc": asciidoc.outline,
    "org": org.outline,
    "qmd": markdown.pandoc_outline,
    "rmd": markdown.pandoc_outline,
}


def outline(path: str, lines: list[str]) -> Outline:
    """`lines` has blank lines in place of the frontmatter, so line numbers match the file's."""
    # Pasted text has no-break spaces. Its author sees a heading, whatever space follows the sign.
    lines = [line.replace("\u00a0", " ") for line in lines]
    suffix = path.rpartition(".")[2].lower()
    if suffix == "txt" and not any(map(_MARKDOWN_SIGN.match, lines)):
        return restructured.outline(lines)
    return _BY_SUFFIX.get(suffix, markdown.outline)(lines)

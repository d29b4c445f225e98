"""Find a document's frontmatter, also where tools have left it below comments or the title."""

from whydb.patterns import pattern
from whydb.sources.documents import frontmatter
from whydb.sources.documents.frontmatter import Header

_COMMENTS = r"(?:\s*+<!--(?:(?!-->).)*+-->)*+"
_PREAMBLE = pattern(rf"(?s){_COMMENTS}(?:\s*+(?P<title>#) [^\n]*+{_COMMENTS})?\s*\n(?=---[ \t]*\n)")
_USUAL_KEYS = pattern(
    r"(?i)title|description|status|tags|aliases|trigger.?phrases|importance.?tier"
)
_FIELD_START = pattern(r"(?m)^(?=[A-Za-z_][\w-]*[ \t]*:)")
_LIST_ITEM = pattern(r"(?m)^[ \t]*-[ \t]+(.*)")
_COMMENT = pattern(r"(?m)(?:^|[ \t])#.*")


def split(text: str) -> tuple[Header, list[str]]:
    """The header, and the document's lines with blank ones in the header's place."""
    header, above = frontmatter.split(text), ""
    if header.body_line == 1 and (preamble := _PREAMBLE.match(text)):
        lower = frontmatter.split("\n" * preamble[0].count("\n") + text[preamble.end() :])
        # Below a title, two rules may just as well frame a piece of the text.
        is_header = any(map(_USUAL_KEYS.fullmatch, lower.fields)) or not preamble["title"]
        if lower.body_line > 1 and is_header:
            header, above = lower, preamble[0]
    blanks = "\n" * (header.body_line - 1 - above.count("\n"))
    return header, (above + blanks + header.body.removesuffix("\n")).split("\n")


def tolerant(header: Header, text: str) -> Header:
    """The header with whatever fields can be made out, if it is not valid YAML."""
    if not header.flaws or header.body_line == 1:
        return header
    lines = text.split("\n")[: header.body_line - 2]
    return header._replace(fields=loose_fields("\n".join(lines)))


def loose_fields(source: str) -> dict[str, object]:
    """Each top-level field by itself. One that is not YAML, as `globs: *.py`, stays as written."""
    fields: dict[str, object] = {}
    for field in _FIELD_START.split(source)[1:]:
        loaded, flaw = frontmatter.load(field)
        if flaw:
            key, _, value = _COMMENT.sub("", field).partition(":")
            items = [_unquoted(item) for item in _LIST_ITEM.findall(value)]
            loaded = {key.strip(): items or value.strip()}
        fields |= loaded
    return fields


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text[:1] in ("'", '"') and text.endswith(text[0]) else text

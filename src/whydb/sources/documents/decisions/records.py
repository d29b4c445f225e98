"""Tell a decision record from the templates, indexes and guides that share its folder."""

from whydb.patterns import pattern
from whydb.sources.documents.decisions.links import LINK, as_markdown
from whydb.sources.documents.parse import Document

_WORD = pattern(r"[^\W\d_]+")
_NUMBER = pattern(r"[1-9]")
_FILLERS = pattern(
    r"m?adrs?|architectur(?:e|al)|decisions?|records?|an?|the|to|of|for|new|x+|n+|y+m+d+"
    r"|bare|minimal|short|long|full|simple"
)
_NO_RECORD = pattern(
    r"index|toc|summary|sidebar|log|changelog|list|overview|about|intro(?:duction)?|glossary"
    r"|process|contributing|guide(?:lines)?|how(?: write| create)?|howto|licen[cs]e|"
)
_GUIDE = pattern(r".* (?:guide(?:lines)?|index)")
_TEMPLATE = pattern(r"(?:\w+ )?template|skeleton|empty|blank|example|sample")
_OTHER_FOLDER = pattern(r"(?:^|/)(?:_?templates?|fixtures|testdata)/")
_PLACEHOLDER_TITLE = pattern(
    r"(?i)(?:adr\W{0,9})?(?:(?:\d+|number|n{3,}|x{3,}|\{+[\w -]+\}+)\W{1,9}?)?\s*"
    r"(?:\{.*\}|\[[^\[\]]*title[^\[\]]*\]|(?:short )?title(?: of .*| goes here)?)"
)


def is_record(path: str, document: Document, has_status: bool) -> bool:
    folder, _, name = path.lower().rpartition("/")
    stem = name.rpartition(".")[0]
    if stem in ("readme", "index") and _NUMBER.search(folder.rpartition("/")[2]) and has_status:
        return True  # The record is a folder.
    words = " ".join(word for word in _WORD.findall(stem) if not _FILLERS.fullmatch(word))
    if words == "template" or _OTHER_FOLDER.search(f"{folder}/"):
        return False
    if _NUMBER.search(stem):
        return True
    if _TEMPLATE.fullmatch(words) and (not has_status or "0" in stem or " " not in words):
        return False
    if _PLACEHOLDER_TITLE.fullmatch(_title(document)):
        return False
    if has_status:
        return True
    is_guide = _NO_RECORD.fullmatch(words) or _GUIDE.fullmatch(words)
    return not (is_guide or _is_list_of_links(document))


def _title(document: Document) -> str:
    """Its own, and not one that was made of the file's name."""
    headings = document.outline.headings
    return document.meta.title or (headings[0].title if headings else "")


def _is_list_of_links(document: Document) -> bool:
    lines = [line for line in document.lines if _WORD.search(line)]
    return sum(bool(LINK.search(as_markdown(line))) for line in lines) > max(len(lines) / 2, 2)

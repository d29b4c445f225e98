"""Say in a line what a folder is, in the words of its README, manifest or package comment."""

import re
from collections.abc import Iterator
from itertools import chain, groupby
from posixpath import basename

from whydb import terms
from whydb.patterns import pattern
from whydb.query.brief.project import manifests
from whydb.query.brief.project.layout import Layout
from whydb.query.brief.project.prose import prose_lines, sentences_of, without_markup
from whydb.sources.documents.frontmatter import find
from whydb.sources.documents.markups.prose import plain
from whydb.sources.documents.outline import outline

_LINES_READ = 120
_PARAGRAPHS_READ = 8
_PROJECT_WIDTH = 240
_LEAST_WORDS = 2
_LEAST_WORDS_OF_A_LEAD_IN = 5
_LIST_START = pattern(r"\n[-*+] ")
_README = pattern(r"readme(?:\.(?:md|markdown|mdx|rst|txt|adoc|org))?", re.IGNORECASE)
_PACKAGE_COMMENTS = (
    (pattern(r"__init__\.py"), pattern(r'(?s)\A(?:\s*#[^\n]*\n)*\s*r?"""(.*?)"""')),
    (pattern(r"(?:lib|main|mod)\.rs"), pattern(r"(?ms)((?:^//![^\n]*\n)+|^/\*!.*?\*/)")),
    (
        pattern(r".*\.go"),
        pattern(r"(?m)^(// Package .*\n(?://.*\n)*(?=package )|(?<=^/\*\n)Package (?s:.*?)\*/)"),
    ),
    (pattern(r"package-info\.java"), pattern(r"(?s)/\*\*(?!\W*Copyright)(.*?)\*/")),
)
_COMMENT_SIGN = pattern(r"(?m)^[ \t]*(?://!?|/\*!|\*/|\*(?!\w)) ?")
_NO_PROSE = pattern(r"\s*(?:[>|#:=]|[-*+] |\d+\. |\.\. |\[[^\]]*\]:|\[?!\[|import |`\w+ )")
_ONLY_LINKS = pattern(r"(?:\[[^\]]*\][(\[][^)\]]*[)\]]|<a\b.*?</a>|[^\w\[<])*+", re.DOTALL)
_ASIDE = pattern(  # A paragraph that starts so points elsewhere, or gives an order.
    r"(?:see|please|note|warning|welcome|for more|more info|documentation|authors?|copyright"
    r"|licensed?|this is the documentation|visit|check out|read|to|if|install|run|you)\b",
    re.IGNORECASE,
)
_DEFINES = pattern(r"\b(?:is an?|provides?|implements?)\b")


def is_readme(name: str) -> bool:
    return _README.fullmatch(name) is not None


def of_project(layout: Layout) -> str:
    """A README may open with news or a preamble. If the root says nothing, its namesake may."""
    paragraphs = [*_readme(layout, ""), *_readme(layout, ".github")][:3]
    defining = [each for each in paragraphs if _defines(each, layout.name)]
    namesakes = [
        each for each in sorted(layout.folders) if basename(each).lower() == layout.name.lower()
    ]
    candidates = chain(
        [each for each in defining if each is paragraphs[0]],
        (_in_manifest(layout, folder) for folder in ("", *namesakes)),
        [*defining, *paragraphs, _in_package_comment(layout, "")],
        (of_folder(layout, folder) for folder in namesakes),
    )
    return _shortened(next(filter(None, candidates), ""), _PROJECT_WIDTH)


def _defines(paragraph: str, name: str) -> bool:
    first = sentences_of(paragraph)[0]
    return first.lower().startswith(name.lower()) or _DEFINES.search(first) is not None


def of_folder(layout: Layout, folder: str) -> str:
    found = (
        _in_manifest(layout, folder)
        or _in_package_comment(layout, folder)
        or next(_readme(layout, folder, only_opening=True), "")
        or _in_package_comment(layout, f"{folder}/src")
    )
    return sentences_of(found)[0].rstrip(".:")


def _in_manifest(layout: Layout, folder: str) -> str:
    files = (file for file in layout.directly_in(folder) if manifests.is_manifest(file.name))
    written = (manifests.description_in(layout, file.path) for file in files)
    return plain(next((each for each in written if "${" not in each and each.strip()), ""))


def _in_package_comment(layout: Layout, folder: str) -> str:
    """Any Go file may have it, but it is usually in `doc.go` or the package's namesake."""
    usual = ("doc.go", f"{basename(folder) or layout.name}.go")
    for file in layout.directly_in(folder):
        if file.name.endswith(".go") and file.name not in usual:
            continue
        for name, comment in _PACKAGE_COMMENTS:
            if name.fullmatch(file.name) and (
                found := comment.search(layout.text(file.path)[:5000])
            ):
                text = _COMMENT_SIGN.sub("", found[1]).strip()
                return next(_paragraphs("comment.md", text), "")
    return ""


def _readme(layout: Layout, folder: str, only_opening: bool = False) -> Iterator[str]:
    for file in layout.directly_in(folder):
        if is_readme(file.name):
            paragraphs = _paragraphs(file.name, layout.text(file.path), only_opening)
            return (each for each in paragraphs if not _ASIDE.match(each))
    return iter(())


def _paragraphs(name: str, text: str, only_opening: bool = False) -> Iterator[str]:
    """The first ones that are prose: no badges, headings, lists or code.

    The opening ends at the second heading.
    """
    header = find(text)
    lines = text[header.body_start if header else 0 :].split("\n")[:_LINES_READ]
    structure = outline(name, lines)
    kept = prose_lines(lines, structure)
    if only_opening and len(structure.headings) > 1:
        kept = kept[: structure.headings[1].line]
    blocks = ("\n".join(block) for has_text, block in groupby(kept, key=bool) if has_text)
    count = 0
    for block in blocks:
        if _NO_PROSE.match(block) or _ONLY_LINKS.fullmatch(block):
            continue
        prose = without_markup(_LIST_START.split(block)[0])
        least = _LEAST_WORDS_OF_A_LEAD_IN if prose.endswith(":") else _LEAST_WORDS
        if len(prose.split()) >= least or any(map(terms.is_cjk, prose)):
            yield prose
        if (count := count + 1) >= _PARAGRAPHS_READ:
            return


def _shortened(text: str, width: int) -> str:
    """By whole sentences."""
    kept, *rest = sentences_of(text)
    for sentence in rest:
        if len(kept) + len(sentence) >= width:
            break
        kept += f" {sentence}"
    return kept.rstrip(":")

"""Cut a paragraph into sentences."""

from collections.abc import Iterator

from whydb.patterns import pattern

_END = pattern(r"""[.!?]["')\]]{0,2}(?=\s)|[。！？]""")
_ABBREVIATION = pattern(r"(?i)(?:\b(?:e\.?g|i\.?e|vs|cf|ex|esp|resp|incl|approx)|\.\.|\s|^\d+)\.$")
_INITIAL = pattern(r"[A-Z][a-z]+ [A-Z]\.$")
_GOES_ON = pattern(r"\s+[a-z]+\b(?![_(.:-])")
_DANGLING = pattern(
    r"(?:,| -|\b(?:a|an|the|and|or|but|of|to|for|from|with|by|in|as|if|when|that|which|because"
    r"|since|so|than|is|are|be|not|GitHub))$"
)
_LOOK_BACK = 16


def ends_of_sentences(text: str) -> Iterator[int]:
    """The offset after each sentence but the last."""
    for end in _END.finditer(text):
        before = text[max(0, end.start() - _LOOK_BACK) : end.start() + 1]
        may_be_inside = end[0] != "." or before.endswith("etc.")
        if _ABBREVIATION.search(before) or _INITIAL.search(before):
            continue
        if not (may_be_inside and _GOES_ON.match(text, end.end())):
            yield end.end()


def is_unfinished(line: str) -> bool:
    """Whether it ends where no sentence can."""
    return bool(_DANGLING.search(line[-_LOOK_BACK:])) or line.count("(") > line.count(")")


def split_sentences(text: str) -> list[str]:
    ends = list(ends_of_sentences(text))
    parts = (text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [" ".join(part.split()) for part in parts if part.strip()]

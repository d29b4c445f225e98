"""Find what a run of tokens was before an edit, by lining up tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from whydb.drift.alignment import Alignment
from whydb.lineage.code import Fragment, Match, best_of
from whydb.lineage.edit import Edit, Hunk, Lines
from whydb.lineage.likeness import likeness_of_spelling, shared
from whydb.lineage.version import Version, words_in, words_of
from whydb.patterns import pattern
from whydb.sources.code.tokens.records import Token

_ENOUGH_IN_PLACE = 0.45
_ENOUGH_ELSEWHERE = 0.7
_ELSEWHERE = -0.05
_FEW_LETTERS = 14  # With fewer in their words, lines in different places are alike by chance.
_MANY_WORDS = 12  # So many in the same order are no chance, however much has grown around them.
_IN_A_STRETCH = 0.5  # The share of its words that removed lines must hold, to be parsed.
_STRETCHES_TRIED = 5
_LONG_HUNK = 30  # Lines.
_MARGIN = 3  # Lines.
_SPELT_ALIKE = 0.7
_SAME_TARGET = 0.4
_TARGET = pattern(r"[^=(]{2,80}=(?![=>])")


def in_place(code: Fragment, edit: Edit) -> Match | None:
    """The tokens that stood where these stand, if they have enough in common."""
    hunk = _narrowed(edit.around(code.line, code.end_line), code, edit)
    if hunk.old.end_line < hunk.old.line:
        return None
    old = code.reading.tokens_on(edit.old, *hunk.old)
    new = code.reading.tokens_on(edit.new, *hunk.new)
    first = sum(token.line < code.line for token in new) + code.others_before
    found = _counterpart(code, edit.old, old, new, own=range(first, first + len(code.tokens)))
    score = _resemblance(found, code) if found else 0.0
    if score < _ENOUGH_IN_PLACE and (
        replaced := _replaced_line_for_line(code, edit) or _rewritten_line(code, edit)
    ):
        found, score = replaced, _ENOUGH_IN_PLACE
    if found and _has_kept_a_line(code, edit):
        score = max(score, _ENOUGH_IN_PLACE)
    return Match(found, score) if found and score >= _ENOUGH_IN_PLACE else None


def among_removed(code: Fragment, source: Edit) -> Match | None:
    """The best of the runs of tokens that `source` took away."""
    wanted = set(code.words)
    if not _are_telling(wanted):
        return None
    matches: list[Match | None] = []
    for lines in _likeliest_stretches(code, source):
        old = code.reading.tokens_on(source.old, *lines)
        if found := _counterpart(code, source.old, old, code.tokens, range(len(code.tokens))):
            score = _resemblance(found, code)
            if score >= _ENOUGH_ELSEWHERE and _are_telling(wanted.intersection(found.words)):
                matches.append(Match(found, score + _ELSEWHERE))
    return best_of(matches)


def by_position(code: Fragment, edit: Edit) -> Fragment | None:
    """Whatever stood on the lines that these took the place of."""
    was = edit.around(code.line, code.end_line).old
    found = Fragment(version=edit.old, line=was.line, end_line=was.end_line, reading=code.reading)
    return found if found.tokens else None


def _narrowed(hunk: Hunk, code: Fragment, edit: Edit) -> Hunk:
    """Of a long hunk, the lines whose words line up with the code's. Nothing is parsed."""
    own_height = code.end_line - code.line
    if max(lines.end_line - lines.line for lines in hunk) < 2 * own_height + _LONG_HUNK:
        return hunk
    old, new = edit.old.words_on(*hunk.old), edit.new.words_on(*hunk.new)
    partners = _partners(old, new)
    was = [old[n].line for n in partners if code.line <= new[partners[n]].line <= code.end_line]
    if not was:
        return Hunk(old=Lines(1, 0), new=hunk.new)

    def widened(line: int, end_line: int, within: Lines) -> Lines:
        return Lines(max(line - _MARGIN, within.line), min(end_line + _MARGIN, within.end_line))

    return Hunk(widened(was[0], was[-1], hunk.old), widened(code.line, code.end_line, hunk.new))


def _likeliest_stretches(code: Fragment, source: Edit) -> list[Lines]:
    """Windows of the removed lines that hold most of the code's words. Nothing is parsed."""
    wanted = code.written_words
    height = 2 * (code.end_line - code.line + _MARGIN)  # Each window overlaps half of the next.
    windows = []
    for removed in _joined(source.removed()):
        for line in range(removed.line, removed.end_line + 1, height // 2):
            window = Lines(line, min(line + height - 1, removed.end_line))
            held = wanted.intersection(words_in(source.old.excerpt(*window)))
            if len(held) >= _IN_A_STRETCH * len(wanted):
                windows.append((-len(held), window))
    return [window for _, window in sorted(windows)[:_STRETCHES_TRIED]]


def _joined(stretches: list[Lines]) -> list[Lines]:
    """A blank line or a bracket that a diff happens to keep does not end what was removed."""
    joined: list[Lines] = []
    for lines in stretches:
        if joined and lines.line - joined[-1].end_line <= 2:
            lines = Lines(joined.pop().line, lines.end_line)
        joined.append(lines)
    return joined


def _counterpart(
    code: Fragment, version: Version, old: list[Token], new: list[Token], own: range
) -> Fragment | None:
    """The old tokens that line up with `new[own]`, and the rest of their lines if that was lost."""
    partners = _partners(old, new)
    matched = [position for position, partner in partners.items() if partner in own]
    anchors = [position for position in matched if words_of([old[position]])]
    if (code.words and not anchors) or not matched:
        return None
    anchors = anchors or matched
    first, last = anchors[0], anchors[-1]

    def belongs(position: int, beside: int) -> bool:
        if position in partners:
            return partners[position] in own
        return old[position].line == old[beside].line

    while first > 0 and belongs(first - 1, beside=first):
        first -= 1
    while last + 1 < len(old) and belongs(last + 1, beside=last):
        last += 1
    return replace(
        code,
        version=version,
        line=old[first].line,
        end_line=old[last].line,
        others_before=_on_line(old[:first][::-1], old[first].line),
        others_after=_on_line(old[last + 1 :], old[last].line),
    )


def _partners(old: list[Token], new: list[Token]) -> dict[int, int]:
    """For the position of each old token that was kept, its new one."""
    steps = Alignment([each.text for each in old], [each.text for each in new]).steps
    equal = (step for step in steps if step.is_equal)
    return {was: now for step in equal for was, now in zip(step.old, step.new, strict=True)}


def _on_line(tokens: Sequence[Token], line: int) -> int:
    return sum(1 for _ in takewhile(lambda token: token.line == line, tokens))


def _resemblance(old: Fragment, new: Fragment) -> float:
    if not (old.words and new.words):
        return float(old.says_the_same_as(new))
    common = shared(old.words, new.words)
    both_ways = 2 * common / (len(old.words) + len(new.words))
    if common < _MANY_WORDS:
        return both_ways
    return (both_ways + common / min(len(old.words), len(new.words))) / 2


def _replaced_line_for_line(code: Fragment, edit: Edit) -> Fragment | None:
    """As when one value took the place of another, and no word is left."""
    hunk = edit.around(code.line, code.end_line)
    if hunk.old.end_line - hunk.old.line != hunk.new.end_line - hunk.new.line:
        return None
    line = hunk.old.line + code.line - hunk.new.line
    found = replace(code.at(edit.old, line), others_before=0, others_after=0)
    is_whole_hunk = hunk.new == (code.line, code.end_line)
    has_same_shape = _shape(found) == _shape(code)
    has_common_word = not set(found.words).isdisjoint(code.words)
    is_likely = (has_same_shape and has_common_word) or (
        is_whole_hunk and (has_same_shape or has_common_word)
    )
    return found if found.tokens and is_likely else None


def _rewritten_line(code: Fragment, edit: Edit) -> Fragment | None:
    """The line of its hunk that is spelt much the same or assigns the same, and fits no other."""
    hunk = edit.around(code.line, code.end_line)
    olds, news = (range(lines.line, lines.end_line + 1) for lines in hunk)
    if code.line != code.end_line or not olds or max(len(olds), len(news)) > _LONG_HUNK:
        return None

    def fit(old_line: int, new_line: int) -> float:
        old, new = edit.old.stripped[old_line - 1], edit.new.stripped[new_line - 1]
        target = _TARGET.match(new)
        bonus = _SAME_TARGET if target and old.startswith(target[0]) else 0
        return likeness_of_spelling(old, new) + bonus

    best = max(olds, key=lambda line: fit(line, code.line))
    if fit(best, code.line) < max(_SPELT_ALIKE, *(fit(best, line) for line in news)):
        return None
    found = replace(code.at(edit.old, best), others_before=0, others_after=0)
    return found if found.tokens else None


def _are_telling(words: Iterable[str]) -> bool:
    return sum(map(len, set(words))) >= _FEW_LETTERS


def _shape(code: Fragment) -> list[str]:
    return ["" if words_of([token]) else token.text for token in code.tokens]


def _has_kept_a_line(code: Fragment, edit: Edit) -> bool:
    """Whether one of its lines, with words enough to be no chance, was there before."""
    lines = {token.line for token in code.tokens}
    return any(
        edit.kept_line(line) and _are_telling(words_in(edit.new.lines[line - 1])) for line in lines
    )

"""Find what a block, such as an `if` or a loop, was before an edit: by its head and its body."""

from collections.abc import Iterable

from whydb.lineage.code import Block, Match, likeliest
from whydb.lineage.edit import Edit, Lines
from whydb.lineage.likeness import likeness, shared
from whydb.lineage.version import Version

# A score is the likeness of two blocks, from 0 to 1, with these added to it.
_SAME_PLACE = 0.15
_OTHER_GROUP = -0.2
_OTHER_OWNER = -0.2
_GROWN = -0.2  # Where one body only lies within the other.
_ENOUGH = 0.55

_BETTER_PART = 0.6  # Of its condition and its body, the one that is more alike counts more.
_MUCH_THE_SAME = 0.8
_FEW_WORDS = 5  # With fewer, blocks in different places are alike by chance.


def in_place(code: Block, edit: Edit) -> Match | None:
    """The usual case, at little cost: its first line was kept, and much of the rest."""
    line = edit.kept_line(code.line)
    for old in _blocks_on(edit.old, [Lines(line, line)] if line else []):
        if old.group == code.group and likeness(old.body, code.body) > _MUCH_THE_SAME:
            return Match(old, 1.0)
    return None


def among_removed(code: Block, edit: Edit, source: Edit) -> Match | None:
    """The best of the blocks whose first lines `source` took away, or that stood in its place.

    `edit` is that of the code's own file, and may be `source` too.
    """
    stretches = source.removed()
    candidates = []
    if source is edit:
        stretches.append(edit.around(code.line, code.end_line).old)
        candidates = _in_place_of(code, _blocks_on(edit.old, stretches), edit)
    candidates += likeliest(_blocks_on(source.old, stretches), code)
    scored = [Match(old, _resemblance(old, code, source)) for old in dict.fromkeys(candidates)]
    rivals = None
    for match in sorted(scored, key=lambda match: -match.score):
        old = match.code
        assert isinstance(old, Block)
        if match.score < _ENOUGH:
            break
        if rivals is None:
            rivals = _rivals(code, edit, source)
        if all(_resemblance(old, rival, source) <= match.score for rival in likeliest(rivals, old)):
            return match
    return None


def _in_place_of(code: Block, olds: list[Block], edit: Edit) -> list[Block]:
    was = edit.around(code.line, code.line).old
    return likeliest([old for old in olds if was.overlaps(old.line, old.line)], code)


def _rivals(code: Block, edit: Edit, source: Edit) -> list[Block]:
    """The other blocks that an old one may have become."""
    stretches = [*edit.added(), edit.around(code.line, code.end_line).new]
    rivals = _blocks_on(edit.new, stretches)
    if source is not edit:
        rivals += _blocks_on(source.new, source.added())
    return [rival for rival in rivals if rival != code]


def _resemblance(old: Block, new: Block, source: Edit) -> float:
    """`source` is the edit of the file that had `old`."""
    is_same_file = new.version is source.new
    is_same_place = is_same_file and source.around(new.line, new.line).old.overlaps(
        old.line, old.line
    )
    is_same_owner = old.owner == new.owner
    is_small = min(len(each.condition + each.body) for each in (old, new)) < _FEW_WORDS
    if is_small and not (is_same_place or (is_same_file and is_same_owner)):
        return 0.0
    score = likeness(old.body, new.body)
    if old.condition and new.condition:
        worse, better = sorted([score, likeness(old.condition, new.condition)])
        score = _BETTER_PART * better + (1 - _BETTER_PART) * worse
    elif is_same_place and old.body and new.body:  # Nothing tells it but its body, which may grow.
        score = max(score, shared(old.body, new.body) / min(len(old.body), len(new.body)) + _GROWN)
    if old.group != new.group:
        score += _OTHER_GROUP
    if is_same_place:
        score += _SAME_PLACE
    return score if is_same_owner else score + _OTHER_OWNER


def _blocks_on(version: Version, stretches: Iterable[Lines]) -> list[Block]:
    if not version.language:
        return []
    found = (block for lines in stretches for block in version.reader.blocks_on(*lines))
    return [Block.of(version, block) for block in dict.fromkeys(found)]

"""Find what a block, such as an `if` or a loop, was before an edit: by its head and its body."""

from collections.abc import Iterable

from whydb.lineage.code import Block, Match
from whydb.lineage.edit import Edit, Lines
from whydb.lineage.likeness import likeness
from whydb.lineage.version import Version

_ENOUGH = 0.55
_SAME_PLACE = 0.15
_OTHER_GROUP = -0.2
_OTHER_FILE = -0.1
_HEAD_SHARE = 0.5
_FEW_WORDS = 6  # With fewer, blocks in different places are alike by chance.


def in_place(code: Block, edit: Edit) -> Match | None:
    """The usual case, at little cost: its first line was kept, and much of the rest."""
    line = edit.kept_line(code.line)
    for old in _blocks_on(edit.old, [Lines(line, line)] if line else []):
        if old.group == code.group and likeness(old.words, code.words) > 0.8:
            return Match(old, 1.0)
    return None


def among_removed(code: Block, edit: Edit, source: Edit) -> Match | None:
    """The best of the blocks whose first lines `source` took away, or that stood in its place.

    `edit` is that of the code's own file, and may be `source` too.
    """
    stretches = source.removed()
    if source is edit:
        stretches.append(edit.around(code.line, code.end_line).old)
    scored = [
        Match(old, _resemblance(old, code, source)) for old in _blocks_on(source.old, stretches)
    ]
    rivals = None
    for match in sorted(scored, key=lambda match: -match.score):
        old = match.code
        assert isinstance(old, Block)
        if match.score < _ENOUGH:
            break
        if rivals is None:
            rivals = _rivals(code, edit, source)
        if all(_resemblance(old, rival, source) <= match.score for rival in rivals):
            return match
    return None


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
    if not is_same_place and min(len(old.words), len(new.words)) < _FEW_WORDS:
        return 0.0
    score = likeness(old.words[len(old.head) :], new.words[len(new.head) :])
    old_condition, new_condition = old.head[1:], new.head[1:]
    if old_condition or new_condition:
        score += _HEAD_SHARE * (likeness(old_condition, new_condition) - score)
    if old.group != new.group:
        score += _OTHER_GROUP
    if is_same_place:
        score += _SAME_PLACE
    return score if is_same_file else score + _OTHER_FILE


def _blocks_on(version: Version, stretches: Iterable[Lines]) -> list[Block]:
    if not version.language:
        return []
    found = (block for lines in stretches for block in version.reader.blocks_on(*lines))
    return [Block.of(version, block) for block in dict.fromkeys(found)]

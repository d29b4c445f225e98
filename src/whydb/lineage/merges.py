"""Tell a merge that changed some code itself from one that only joined its parents' changes."""

from whydb.lineage.descents import Descent
from whydb.lineage.differences import Difference


def wrote_something(descents: list[Descent]) -> bool:
    """`descents` are from each parent that had the code."""
    differences = [descent.difference for descent in descents if descent.difference]
    if len(differences) < len(descents):
        return False
    return _has_a_token_of_its_own(differences) or _drops_a_common_line(descents)


def _has_a_token_of_its_own(differences: list[Difference]) -> bool:
    """On a line that no parent has, a token that no parent has on the lines that it replaced."""
    own_lines = set.intersection(*({token.line for token in each.new} for each in differences))
    written = {token.text for token in differences[0].new if token.line in own_lines}
    return bool(written.difference(token.text for each in differences for token in each.old))


def _drops_a_common_line(descents: list[Descent]) -> bool:
    """A line that all parents had, and that nothing took the place of."""
    dropped = []
    for descent in descents:
        earlier, difference = descent.earlier, descent.difference
        if not (earlier and difference):
            return False
        kept = {token.text for token in difference.new}
        lost = (
            token
            for token in difference.old
            if token.text not in kept and token.text.isidentifier()
        )
        dropped.append({earlier.version.stripped[token.line - 1] for token in lost})
    return bool(set.intersection(*dropped))

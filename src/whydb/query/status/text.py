"""The index's status as text."""

from collections import Counter
from collections.abc import Mapping

from whydb.query.status.result import Status
from whydb.render import lists
from whydb.render.page import Page
from whydb.render.safe import name


def status(found: Status) -> Page:
    problems = lists.problems(found.problems, found.totals.get("problems", 0))
    if found.path:
        return Page([problems], f"{name(found.path)}: {found.reason}")
    lines = [
        name(found.root),
        f"files {found.files:,}, symbols {found.symbols:,},"
        f" commits {found.commits:,}, notes {found.notes:,}",
        f"code: {_counts(found.languages)}",
        f"knowledge: {_counts(found.sources)}",
    ]
    if found.embedded:
        lines.append(lists.coverage(found.embedded["covered"], found.embedded["files"]))
    lines.append(f"local settings: {name(found.local_settings)}")
    return Page([problems], "\n".join(lines))


def _counts(counts: Mapping[str, int]) -> str:
    listed = (f"{key} {count:,}" for key, count in Counter(counts).most_common() if count)
    return ", ".join(listed) or "none"

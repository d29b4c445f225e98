"""The few commands that do more than run their operation and print its result."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whydb.caps import Totals
from whydb.cli.invocation import Invocation
from whydb.deferred import deferred
from whydb.engine.operations import Operation
from whydb.sources.checkout import git_dir_of

if TYPE_CHECKING:
    from whydb.query.brief import text as brief_text
    from whydb.query.drift import text as drift_text
else:
    brief_text = deferred("whydb.query.brief.text")
    drift_text = deferred("whydb.query.drift.text")

Runner = Callable[[Invocation, Operation, dict[str, Any]], int | None]
"""It returns the exit status."""


def _brief(run: Invocation, operation: Operation, arguments: dict[str, Any]) -> None:
    """In Markdown, the review of a change suits a pull request, and so omits private notes."""
    is_review = arguments.get("diff") or "since" in arguments
    found = run.run(operation, arguments | {"private": not (is_review and run.format == "md")})
    if run.format == "md" and not run.budget:
        run.emit(brief_text.markdown(found), found.warnings)
    else:
        run.show(found, operation.page(found))


def _drift(run: Invocation, operation: Operation, arguments: dict[str, Any]) -> int:
    engine, for_github = run.engine(), run.format == "github"
    found = run.run(operation, arguments | {"private": not for_github}, engine)
    if for_github:
        run.emit(drift_text.annotations(found, _folder_in_repository(engine.root)), found.warnings)
    else:
        page = operation.page(found)
        run.show(found, page.cut(run.limit) if run.limit else page)
    return 1 if found.passed is False else 0


def _status(run: Invocation, operation: Operation, arguments: dict[str, Any]) -> None:
    found = run.run(operation, arguments)
    if run.limit:
        totals = Totals()
        found = replace(
            found, problems=totals.cut("problems", found.problems, run.limit), totals=totals
        )
    run.show(found, operation.page(found))


def _folder_in_repository(root: Path) -> str:
    top = next((folder for folder in (root, *root.parents) if git_dir_of(folder)), root)
    return "".join(f"{part}/" for part in root.relative_to(top).parts)


RUNNERS: dict[str, Runner] = {"brief": _brief, "drift": _drift, "status": _status}

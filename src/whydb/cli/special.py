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


def _brief(invocation: Invocation, operation: Operation, arguments: dict[str, Any]) -> None:
    """In Markdown, the review of a change suits a pull request, and so omits private notes."""
    is_review = arguments.get("diff") or "since" in arguments
    result = invocation.run(
        operation, arguments | {"private": not (is_review and invocation.format == "md")}
    )
    if invocation.format == "md" and not invocation.budget:
        invocation.emit(brief_text.markdown(result), result.warnings)
    else:
        invocation.show(result, operation.page(result))


def _drift(invocation: Invocation, operation: Operation, arguments: dict[str, Any]) -> int:
    engine, for_github = invocation.engine(), invocation.format == "github"
    result = invocation.run(operation, arguments | {"private": not for_github}, engine)
    if for_github:
        invocation.emit(
            drift_text.annotations(result, _folder_in_repository(engine.root)), result.warnings
        )
    else:
        page = operation.page(result)
        invocation.show(result, page.cut(invocation.limit) if invocation.limit else page)
    return 1 if result.passed is False else 0


def _status(invocation: Invocation, operation: Operation, arguments: dict[str, Any]) -> None:
    result = invocation.run(operation, arguments)
    if invocation.limit:
        totals = Totals()
        result = replace(
            result,
            problems=totals.cut("problems", result.problems, invocation.limit),
            totals=totals,
        )
    invocation.show(result, operation.page(result))


def _folder_in_repository(root: Path) -> str:
    top = next((folder for folder in (root, *root.parents) if git_dir_of(folder)), root)
    return "".join(f"{part}/" for part in root.relative_to(top).parts)


RUNNERS: dict[str, Runner] = {"brief": _brief, "drift": _drift, "status": _status}

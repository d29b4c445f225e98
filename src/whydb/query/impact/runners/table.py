"""Which runner serves which language."""

from collections.abc import Callable

from whydb import refs
from whydb.query.impact.runners import cargo, compiled, javascript, scripted
from whydb.query.impact.runners.target import Target
from whydb.sources.code.languages import language_of

# C, C++, shell and SQL have no usual runner.
_RUNNERS: dict[str, Callable[[Target], str | None]] = {
    "csharp": compiled.dotnet,
    "go": compiled.go,
    "java": compiled.jvm,
    "javascript": javascript.run,
    "kotlin": compiled.jvm,
    "php": scripted.php,
    "python": scripted.python,
    "ruby": scripted.ruby,
    "rust": cargo.run,
    "typescript": javascript.run,
}


def command_for(target: Target) -> str | None:
    """None where the project does not say enough, since a wrong command is worse than none."""
    language = language_of(target.path)
    runner = _RUNNERS.get(language.folder) if language else None
    found = runner(target) if runner and not refs.is_outside(target.path) else None
    return found if found and found.isprintable() else None

"""Tell a file's language by how it opens: with a `#!` line, or with `<?php`."""

from whydb.patterns import pattern
from whydb.sources.code.languages import BY_NAME, LANGUAGES, Language

_OPENING_CHARACTERS = 2000
_BY_PROGRAM = {program: language for language in LANGUAGES for program in language.programs}
# These start another program, which is named later in the line.
_LAUNCHERS = frozenset(
    """env sudo nice busybox with-contenv npx pnpx bunx pnpm yarn bundle poetry pipenv pdm hatch
    pixi conda mise pkgx""".split()  # noqa: SIM905
)
_RUNS_PYTHON_UNLESS_TOLD = ("uv", "pipx")
_WORD = pattern(r"""[^\s"']+""")
_VERSION = pattern(r"(?:[-@]?\d[\d.]*[a-z]?)?(?:\.exe)?$")
_NIX_INTERPRETER = pattern(r"\n#!\s*nix-shell\b.*?\s-i\s+(\S+)")
# A file in another language may open as a shell script that hands itself to its own program.
_HANDOVER = pattern(r"""\n\W{0,8}exec\W{1,5}([^\n"]*?)["' ]*"?\$\{?0\b""")
_HANDOVER_LINES = 4
_PHP = pattern(r"\s*<\?php\s")


def language_by_opening(text: str) -> Language | None:
    opening = text[:_OPENING_CHARACTERS]
    if not opening.startswith("#!"):
        return BY_NAME["php"] if _PHP.match(opening) else None
    if nix := _NIX_INTERPRETER.search(opening):
        return _language_run_by(nix[1])
    lines = opening.split("\n")
    language = _language_run_by(lines[0].removeprefix("#!"))
    if language is BY_NAME["shell"]:
        return _after_handover("\n".join(lines[:_HANDOVER_LINES]), language)
    return language


def _after_handover(opening: str, shell: Language) -> Language | None:
    """A true shell script quotes no `exec`, and continues no comment into one."""
    found = _HANDOVER.search(opening)
    if found is None:
        return shell
    is_hidden = not found[0].lstrip().startswith("exec") or opening[: found.start()].endswith("\\")
    return _language_run_by(found[1]) if is_hidden else shell


def _language_run_by(command: str) -> Language | None:
    programs = [_program(word) for word in _WORD.findall(command)]
    if not programs or not (programs[0] in _LAUNCHERS or programs[0] in _BY_PROGRAM):
        return None
    known = [program for program in programs if program in _BY_PROGRAM]
    told = [program for program in known if program not in _RUNS_PYTHON_UNLESS_TOLD]
    return _BY_PROGRAM[(told or known)[0]] if known else None


def _program(word: str) -> str:
    """`/usr/bin/python3.12` is `python`. The option `-S` of `env` may touch its command."""
    name = word.removeprefix("-S").removeprefix("--split-string=").replace("\\", "/")
    return _VERSION.sub("", name.rpartition("/")[2].lower(), count=1)

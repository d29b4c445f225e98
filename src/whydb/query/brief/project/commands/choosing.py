"""Choose a command or two for each purpose, from the source that is likeliest to be right."""

from collections.abc import Iterator, Sequence
from posixpath import dirname

from whydb.config.sources import INSTRUCTIONS
from whydb.kinds import Role
from whydb.patterns import pattern
from whydb.query.brief.project.commands import build_files, documents, workflows
from whydb.query.brief.project.commands.purposes import (
    Command,
    Purpose,
    does_only_a_part,
    without_wrapper,
)
from whydb.query.brief.project.descriptions import is_readme
from whydb.query.brief.project.guides import guide_paths
from whydb.query.brief.project.layout import Layout
from whydb.query.shared.reader import Reader
from whydb.query.shared.visibility import withheld_paths
from whydb.refs import of_lines
from whydb.results.related import Related
from whydb.sources.files.roles import role_of

_LONGEST_SECOND = 70
_ENTERED = pattern(r"cd (?:\./)?(\S+?)/? ")
_TASK_RUNNER = pattern(r"(?:make|just|task) |\S+/")
_CHECK_SCRIPT = pattern(r"(?:\./)?(\S+/(?:check|verify)(?:\.sh)?)")
_NAMES_TESTS = pattern(r"(?i)pytest|unittest|rspec|phpunit|jest|vitest|mocha|[ /]test\b")
_FOR_THE_WHOLE = ("", ".github", ".claude")  # Folders of instruction files.


def commands(reader: Reader, layout: Layout, *, private: bool) -> list[Related]:
    """What people wrote comes first, then the project's tasks, CI, and its tools' usual ways."""
    in_ci = [each for each in workflows.ci_commands(layout) if _runs_in_product(layout, each)]
    standard = list(build_files.standard_commands(layout, ""))
    known = [
        *_written(reader, layout, private),
        *build_files.own_tasks(layout, ""),
        *in_ci,
        *standard,
    ]
    known = [_by_content(layout, each) for each in known]
    chosen = [command for purpose in Purpose for command in _first(purpose, known)]
    if tests := _first(Purpose.TEST, known):
        # A change has to pass CI too, and a project in two languages has two suites.
        others = [_by_content(layout, each) for each in in_ci]
        if not _TASK_RUNNER.match(without_wrapper(tests[0].text)):  # That would run the usual tool.
            others += standard
        others = [each for each in others if _is_another_way(each, tests[0])]
        chosen += _first(Purpose.TEST, others)
    else:
        chosen += _of_packages(layout)
    chosen.sort(key=lambda command: list(Purpose).index(command.purpose))
    return [_listed(command) for command in dict.fromkeys(chosen)]


def _by_content(layout: Layout, command: Command) -> Command:
    """A script named `check` that runs no tests is a linter."""
    script = _CHECK_SCRIPT.fullmatch(command.text)
    text = layout.text(script[1]) if script else ""
    if text and not _NAMES_TESTS.search(text):
        return command._replace(purpose=Purpose.LINT)
    return command


def _runs_in_product(layout: Layout, command: Command) -> bool:
    """Not in a folder that an earlier step made, nor in an example."""
    entered = _ENTERED.match(command.text)
    return not entered or (
        entered[1] in layout.folders and role_of(f"{entered[1]}/") is Role.SOURCE
    )


def _is_another_way(command: Command, first: Command) -> bool:
    """A script of CI's own, or a long line for one of its jobs, is seldom run by hand."""
    if len(command.text) > _LONGEST_SECOND or does_only_a_part(command):
        return False
    program = next(word for word in command.text.split() if "=" not in word)
    if program == "cd":
        return command.text.partition("&&")[0] != first.text.partition("&&")[0]
    is_script = program.removeprefix("./").startswith(("ci/", ".ci/"))
    tool = without_wrapper(command.text).partition(" ")[0]
    return not is_script and {program, tool}.isdisjoint(first.text.split())


def _first(purpose: Purpose, found: Sequence[Command]) -> list[Command]:
    """A script such as `test:e2e` does only a part, so any other comes before it."""
    fitting = [command for command in found if command.purpose is purpose]
    return sorted(fitting, key=does_only_a_part)[:1]


def _written(reader: Reader, layout: Layout, private: bool) -> Iterator[Command]:
    withheld = withheld_paths(reader, private=private)
    instructions = [
        document.path
        for document in reader.index.documents.of_source(INSTRUCTIONS)
        if dirname(document.path) in _FOR_THE_WHOLE and document.path not in withheld
    ]
    instructions.sort(key=dirname)
    readmes = [file.path for file in layout.directly_in("") if is_readme(file.name)][:1]
    for path in [*instructions, *guide_paths(layout), *readmes]:
        text = layout.text(path)
        yield from documents.commands_in(path, text, layout.folders, is_readme=path in readmes)


def _of_packages(layout: Layout) -> Iterator[Command]:
    """Where nothing in the root ties the packages together, each is tested by itself."""
    for folder in sorted(layout.folders):
        if folder.count("/") < 2 and role_of(f"{folder}/") is Role.SOURCE:
            found = [
                *build_files.own_tasks(layout, folder),
                *build_files.standard_commands(layout, folder),
            ]
            yield from _first(Purpose.TEST, found) or _first(Purpose.BUILD, found)


def _listed(command: Command) -> Related:
    return Related(
        ref=of_lines(command.path, command.line, command.line),
        path=command.path,
        line=command.line,
        reasons=(command.purpose.value,),
        command=command.text,
    )

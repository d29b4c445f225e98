"""Does the cost of stamping and judging grow linearly with the symbols of a file, and its pins?"""

import os
import shutil
import time
from contextlib import contextmanager
from itertools import count as counter
from statistics import median

import whydb
from benchmarks.corpora import WORK, git, show
from whydb.drift import pinning
from whydb.drift.source import Source
from whydb.refs import RefKind
from whydb.sources.files.text import blob_id

SIZES = (300, 3_000)
_FUNCTIONS_IN_A_FILE = 10  # For the switch of branches.
_SERIAL = counter()
_EDITS = {
    "comment added": lambda text: f"# An edit.\n{text}",
    "all changed": lambda text: text.replace("request, ", "request, -"),
    "all renamed": lambda text: text.replace("def serve", "def answer"),
    "all gone": lambda text: text.replace("def serve", "def answer").replace(", ", ", -"),
}


def run():
    """Times are of this process and of the git commands that it runs, on the processor."""
    compare("one stamp", stamp, sizes=(400, 4_000))
    for kind in (RefKind.SYMBOL, RefKind.LINES):
        for label, edit in _EDITS.items():
            compare(f"{kind} pins, {label}", read_after_edit, kind=kind, edit=edit)
    compare("switch of branches", read_after_switch)


def compare(label, measure, sizes=SIZES, **options):
    few, many = sizes
    small = median(measure(few, **options) for _ in range(5))
    large = measure(many, **options)
    show(label, **{f"seconds_{few}": small, f"seconds_{many}": large}, ratio=large / small)


def stamp(count):
    with project({"big.py": functions(range(count))}) as (memory, _):
        return seconds(lambda: memory.stamp("One of many", pins=["big.py::serve7"]))


def read_after_edit(count, kind, edit):
    text = functions(range(count))
    with project({"big.py": text}, pinned=kind) as (memory, folder):
        (folder / "big.py").write_text(edit(text))
        return seconds(lambda: memory.search("handler"))


def read_after_switch(count):
    """The other branch has a commit for each file, which changes, renames or deletes its code."""
    starts = range(0, count, _FUNCTIONS_IN_A_FILE)
    files = {f"m{n}.py": functions(range(n, n + _FUNCTIONS_IN_A_FILE)) for n in starts}
    edits = list(_EDITS.values())
    with project(files, pinned=RefKind.SYMBOL) as (memory, folder):
        git(folder, "checkout", "-q", "-b", "other")
        for number, (path, text) in enumerate(files.items()):
            (folder / path).write_text(edits[number % len(edits)](text))
            commit(folder, path)
        return seconds(lambda: memory.search("handler"))


def functions(numbers):
    """No two calls give the same text, so that no run gains from what an earlier one cached."""
    return f"# {next(_SERIAL)}\n" + "".join(
        f"def serve{n}(request):\n    return handler(request, {n})\n\n" for n in numbers
    )


@contextmanager
def project(files, pinned=None):
    """An indexed repository. With `pinned`, each function has a note on itself or on its body."""
    folder = WORK / "pins"
    shutil.rmtree(folder, ignore_errors=True)
    (folder / ".whydb/notes").mkdir(parents=True)
    git(folder, "init", "-q")
    for path, text in files.items():
        (folder / path).write_text(text)
    head = commit(folder, ".")
    for path, text in files.items() if pinned else ():
        write_notes(folder, Source(path, text, blob_id(text.encode())), pinned, head)
    commit(folder, ".")
    with whydb.open(folder) as memory:
        memory.drift()
        yield memory, folder
    shutil.rmtree(folder)


def write_notes(folder, source, kind, head):
    """As `stamp` would, but without its search for twins, which would take most of the run."""
    for symbol in source.locations(RefKind.SYMBOL):
        body = source.range_of(symbol.end_line, symbol.end_line)
        pin = pinning.describe(source, body if kind is RefKind.LINES else symbol, head, sorted)
        fields = pin._replace(twins="none", namesakes="none", words=list(pin.words))._asdict()
        lines = "\n    ".join(f"{key}: {value!r}" for key, value in fields.items() if value)
        note = f"---\npins:\n  - {lines}\n---\n\n# About {symbol.name}\n"
        (folder / f".whydb/notes/{symbol.name}.md").write_text(note)


def commit(folder, path):
    git(folder, "add", path)
    author = ("-c", "user.name=b", "-c", "user.email=b@example.com")
    git(folder, *author, "commit", "-q", "--allow-empty", "-m", "Change")
    return git(folder, "rev-parse", "HEAD").strip()


def seconds(call):
    before = os.times()
    start = time.process_time()
    call()
    after = os.times()
    in_git = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return time.process_time() - start + in_git

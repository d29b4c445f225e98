"""Plant renames and deletions of what documents name, and see whether `drift` finds them.

What to plant is chosen by patterns that share nothing with whydb's own readers. What is flagged
before the planting is printed, for a reader to judge.
"""

import json
import random
import re
from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

import whydb
from benchmarks.corpora import checkout, git

_REPOSITORIES = {
    "pallets/jinja": "5ef70112a1ff",
    "encode/uvicorn": "e6c7ce791fc6",
    "huggingface/smolagents": "e3a5b8994b30",
    "ryoppippi/ccusage": "5816e640e882",
    "nodejs/undici": "7eb7c8ec8f23",
    "mark3labs/mcp-go": "56af04b2a9ae",
    "sharkdp/bat": "2ba8db9c14e5",
    "twigphp/Twig": "f3db1d1a0c5c",
    "SWE-agent/mini-swe-agent": "a83fcae82d2a",
    "ViewComponent/view_component": "9f22c36fa7d7",
}
_OF_EACH_KIND = 10
_DOCUMENT = re.compile(r"\.(mdx?|rst)$")
_OF_THE_PAST = re.compile(
    r"(?i)change|history|news|release|upgrad|migrat|deprecat|blog|posts|adr|rfc|proposal|\d\.\d"
    r"|plan|prd|archive|tests?/|fixture|20\d\d-"
)
_SAYS_SO = re.compile(r"(?i)deprecat|removed|no longer|formerly|previously|renamed")
_CODE = (".py", ".js", ".ts", ".tsx", ".go", ".rs", ".java", ".kt", ".rb", ".php", ".cs")
_ASIDE = re.compile(r"(?i)test|spec|example|sample|docs?/|bench|vendor|fixture")
_DEFINITION = re.compile(
    r"(?m)^([ \t]*)(?:(?:export|pub|public|async|abstract|final|static) )*"
    r"(?:def|class|function|fn|struct|interface|func(?: \([^()]*\))?) (?:self\.)?(\w{4,})"
)
_DECLARATION = re.compile(
    r"(?m)^\s*(\w+)\??: [A-Za-z(]|^\s*(\w+)(?:<.*>)? ?\(.*\): \w"
)  # In a type.
_QUOTED = re.compile(r"`~?([\w./-]+)(?:\(\))?`")
_IDENTITY = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")


class Plant(NamedTuple):
    kind: str
    name: str  # Of a symbol, or a file's as a document writes it.
    path: str


def planted(options):
    for repository, revision in _REPOSITORIES.items():
        name = repository.rpartition("/")[2]
        if options.only and name not in options.only:
            continue
        folder = checkout(repository, revision, "-references")
        git(folder, "clean", "-qfd")
        git(folder, "remote", "set-url", "origin", f"https://github.com/{repository}")
        for each in _dead_references(folder):
            print(f"  flagged: {json.dumps(each.to_dict())}")
        plants = _choose(folder, random.Random(name))
        for plant in plants:
            _plant(folder, plant)
            git(folder, *_IDENTITY, "commit", "-qam", f"Plant {plant.kind}", "--allow-empty")
        dead = _dead_references(folder)
        is_found = {plant: any(_names(each.text, plant) for each in dead) for plant in plants}
        for plant in (plant for plant in plants if not is_found[plant]):
            print(f"  missed: {plant.kind} {plant.name} in {plant.path}")
        yield name, {"planted": len(plants), "recall": fmean(is_found.values())}


def _dead_references(folder):
    with whydb.open(folder) as memory:
        return memory.drift(references=True).references


def _names(text, plant):
    return re.search(rf"(?<!\w){re.escape(plant.name)}(?!\w)", text) is not None


def _choose(folder, chance):
    """Symbols that are defined once, and files, which some current document has in backticks."""
    paths = [
        path for path in git(folder, "ls-files", "-z").split("\0") if (folder / path).is_file()
    ]
    quoted = set()
    for path in paths:
        if _DOCUMENT.search(path) and not _OF_THE_PAST.search(path):
            for paragraph in _read(folder / path).split("\n\n"):
                quoted.update([] if _SAYS_SO.search(paragraph) else _QUOTED.findall(paragraph))
    homes = defaultdict(list)
    for path in paths:
        for _, name in _DEFINITION.findall(_read(folder / path)) if path.endswith(_CODE) else ():
            homes[name].append(path)
    declared = set()
    for path in paths:
        if path.endswith(_CODE) and not _ASIDE.search(path):
            declared.update(filter(None, map("".join, _DECLARATION.findall(_read(folder / path)))))
    last_parts = {text.rpartition(".")[2] for text in quoted if "/" not in text}
    symbols = [
        (name, own[0])
        for name, own in sorted(homes.items())
        if name in last_parts and len(own) == 1 and not _ASIDE.search(own[0])
        if name not in declared
        if name != name.lower() or "_" in name.strip("_")  # A plain word may mean anything.
    ]
    chance.shuffle(symbols)
    symbols = symbols[: 2 * _OF_EACH_KIND]
    taken = {path for _, path in symbols}
    by_name = Counter(path.rpartition("/")[2] for path in paths)

    def is_own_name(name, path):
        """In a manual, the name of some fixture, such as `pom.xml`, means the reader's file."""
        return by_name[name] == 1 and name.endswith(_CODE) and not _ASIDE.search(path)

    files = [
        (written, path)
        for path in paths
        if path not in taken and not _DOCUMENT.search(path) and "/" in path
        for written in {path, path.rpartition("/")[2]} & quoted
        if written == path or (is_own_name(written, path) and path not in quoted)
    ]
    chance.shuffle(files)
    kinds = ("rename of a symbol", "deletion of a symbol")
    plants = [Plant(kinds[n % 2], *symbol) for n, symbol in enumerate(symbols)]
    kinds = ("rename of a file", "deletion of a file")
    return plants + [
        Plant(kinds[n % 2], *file) for n, file in enumerate(files[: 2 * _OF_EACH_KIND])
    ]


def _plant(folder, plant):
    match plant.kind:
        case "rename of a symbol":
            for path in git(folder, "grep", "-Izlw", plant.name, "HEAD").split("\0")[:-1]:
                file = folder / path.removeprefix("HEAD:")
                if not _DOCUMENT.search(path):
                    _write(file, re.sub(rf"\b{plant.name}\b", f"{plant.name}Anew", _read(file)))
        case "deletion of a symbol":
            _write(folder / plant.path, _without(_read(folder / plant.path), plant.name))
        case "rename of a file":
            parent, _, name = plant.path.rpartition("/")
            git(folder, "mv", plant.path, f"{parent}/anew_{name}")
        case "deletion of a file":
            git(folder, "rm", "-q", plant.path)


def _without(code, name):
    """Only the definition goes. Its uses, tests and comments stay, as after a careless change."""
    found = next((each for each in _DEFINITION.finditer(code) if each[2] == name), None)
    if found is None:  # It went with the class around it.
        return code
    indent = re.escape(found[1])
    body = re.compile(rf".*\n(?:(?:{indent}[ \t)\]{{].*|[ \t]*)\n)*(?:{indent}(?:}}.*|end)\n)?")
    above = re.sub(r"(?m)(?:^[ \t]*@.*\n)+\Z", "", code[: found.start()])
    return above + code[body.match(code, found.start()).end() :]


def _read(file):
    return file.read_bytes().decode(errors="surrogateescape")


def _write(file, text):
    file.write_bytes(text.encode(errors="surrogateescape"))

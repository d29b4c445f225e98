"""What every door shares: the table of operations, and the context of a request."""

import ast
import dataclasses
import os
import re
from contextlib import closing
from enum import Enum
from pathlib import Path

import pytest

import whydb
from whydb.engine.engine import Engine
from whydb.session.context import RequestContext


def test_a_folder_and_notices_belong_to_one_request(repo):
    repo.write({"a/one.md": "In a.", "b/one.md": "In b."})
    in_a = RequestContext(repo.root / "a", os.environ, notices=["Only for this request."])
    in_b = RequestContext(repo.root / "b", os.environ)
    with closing(Engine.find(in_a)) as engine:
        first = engine.run("get", in_a, refs=["./one.md"])
        second = engine.run("get", in_b, refs=["./one.md"])
    assert (first.items[0].path, first.warnings) == ("a/one.md", ("Only for this request.",))
    assert (second.items[0].path, second.warnings) == ("b/one.md", ())


def test_the_environment_is_that_of_the_request(repo, tmp_path):
    environment = os.environ | {"WHYDB_CACHE_DIR": str(tmp_path / "cache")}
    repo.ask("status", {"environment": environment})
    assert list((tmp_path / "cache").rglob("index.db"))
    assert not (repo.root / ".whydb/cache").exists()


def leaves(value):
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in leaves(item)]
    return [value]


@pytest.fixture
def chain(repo):
    files = {
        "tax.py": "def vat():\n    return 1  # TODO: by country\n",
        "pay.py": "import tax\n\ndef charge():\n    tax.vat()\n",
        "app.py": "import pay\n",
        "docs/vat.md": "---\npins: [vat]\n---\n# Vat\n",
    }
    repo.commit("Add the vat", files)
    return repo


def test_results_hold_plain_values_and_no_enum(chain):
    memory = chain.memory
    saved = memory.stamp("The vat", pins=["vat"], edges=["guarded_by:app.py"], anchors=["vat"])
    chain.write({"tax.py": "def vat():\n    return 2  # TODO: by country\n"})
    results = [
        saved,
        memory.search("vat", explain=True),
        memory.get([saved.ref, "vat", "docs/vat.md", "tax.py"]),
        memory.brief("vat"),
        memory.brief(diff=True),
        memory.callers("vat"),
        memory.resolve("vatt"),
        memory.drift(diff=True),
        memory.notes(),
        memory.status("tax.py"),
        memory.report("unused"),
    ]
    assert [leaf for leaf in leaves(results) if isinstance(leaf, Enum)] == []


def test_a_file_that_depends_through_another_names_it_as_data(chain):
    files = chain.memory.impact("tax.py").files
    assert {each.path: each.via for each in files if each.path.endswith(".py")} == {
        "pay.py": None,
        "app.py": "pay.py",
    }


def test_a_walk_that_is_capped_says_so(chain, monkeypatch):
    monkeypatch.setattr("whydb.query.impact.gathering._MOST_FOLLOWED", 1)
    chain.write({"refund.py": "import tax\n"})
    [warning] = chain.memory.impact("tax.py").warnings
    assert warning.startswith("Only 1 of 2 files")


def test_every_public_name_can_be_imported():
    assert [getattr(whydb, name).__name__ for name in whydb.__all__] == whydb.__all__


def test_what_is_deferred_is_what_the_type_checker_sees():
    compared = 0
    for file in Path(whydb.__file__).parent.rglob("*.py"):
        for block in ast.parse(file.read_text("utf-8")).body:
            if isinstance(block, ast.If) and ast.unparse(block.test) == "TYPE_CHECKING":
                seen = {
                    alias.asname or alias.name: ".".join(filter(None, [package, alias.name]))
                    for statement in block.body
                    for package in [getattr(statement, "module", None)]
                    for alias in getattr(statement, "names", ())
                }
                source = "\n".join(map(ast.unparse, block.orelse))
                for name, module in re.findall(r"(\w+) = deferred\('(.+)'\)", source):
                    assert seen.get(name) == module, file
                    compared += 1
    assert compared

"""An index is rebuilt whenever the code or the libraries that filled it differ."""

import os
import shutil
from pathlib import Path

import pytest

import whydb


@pytest.fixture
def site(tmp_path):
    """A folder with a copy of the package, to be put first on the module path."""
    shutil.copytree(Path(whydb.__file__).parent, tmp_path / "site/whydb")
    return tmp_path / "site"


def is_rebuilt(repo, site):
    warnings = repo.json("status", env=os.environ | {"PYTHONPATH": str(site)})["warnings"]
    return any("another version" in warning for warning in warnings)


def swap_a_letter(file):
    """The file keeps its size and its time."""
    before = file.stat()
    file.write_bytes(file.read_bytes().replace(b" the ", b" thE ", 1))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("path", ["terms.py", "storage/schema/2-code.sql"])
def test_a_change_to_the_code_that_fills_the_index_rebuilds_it(repo, site, path):
    assert not is_rebuilt(repo, site)
    swap_a_letter(site / "whydb" / path)
    assert is_rebuilt(repo, site)
    assert not is_rebuilt(repo, site)


def test_a_change_to_a_door_keeps_the_index(repo, site):
    assert not is_rebuilt(repo, site)
    swap_a_letter(site / "whydb/cli/__init__.py")
    assert not is_rebuilt(repo, site)


@pytest.mark.parametrize("library", ["tree_sitter_python", "PyStemmer"])
def test_another_version_of_a_grammar_or_the_stemmer_rebuilds_the_index(repo, site, library):
    assert not is_rebuilt(repo, site)
    (site / f"{library}-99.0.dist-info").mkdir()
    assert is_rebuilt(repo, site)

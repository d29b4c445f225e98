"""Tell tests from their data, from their helpers, and from a library that helps others to test."""

from enum import Enum, auto

from whydb.kinds import Role
from whydb.patterns import pattern
from whydb.query.shared.reader import Reader
from whydb.sources.code.cases import cases
from whydb.sources.files import roles
from whydb.storage.files import IndexedFile

_NAMED_AS_TEST = pattern(
    r"(?i:^(?:(?:unit)?test|spec_)|[._-](?:unit)?(?:tests?|spec|test-d)\.\w+$)|(?:Tests?|Spec|IT)\.\w+$"
)
_NAMED_AS_HELPER = pattern(r"(?i)util|helper|support|common|base|tools|abstract|case\.|^tests?\.")
_NO_TEST = pattern(
    r"(?i)conftest\.py|__init__\.py|cmakelists\.txt|\..*"
    r"|.*\.(?:\w\wproj|gradle|kts|am|cmake|h|hpp)|(?:package|tsconfig)\.json|cargo\.toml|pom\.xml"
)
# The settings of CI and other tools, such as `.github/workflows/test.yml`.
_TOOL_SETTINGS = pattern(r"^\.[^/]+/|(?:^|/)(?:[jt]sconfig|(?:docker-)?compose)\.[^/]+$")
_PAPERWORK = pattern(r"(?i)makefile|readme|licen[cs]e")
_SCRIPT = pattern(r"test[_-]?\d+|.*\.(?:test|t|bats|phpt|feature|slt)")
_DATA_FOLDER = pattern(
    r"(?i)(?:^|/)_*(?:fixtures?|(?:test_?)?data|snapshots?|golden|expected|baselines|roots)_*/"
)
_SCRIPT_FOLDER = pattern(
    r"/(?:test|__tests__)/[^/]+\.(?:[cm]?[jt]sx?|sh)$|/regress/.*\.sh$|/tests/[^/]+\.rs$"
)
_RUST_TEST = pattern(r"(?m)^[ \t]*#\[(?:\w+::)*(?:rs)?test\b")


class Kind(Enum):
    CODE = auto()  # A runner runs it.
    SCRIPT = auto()  # A test in a format of its own, such as `select.test`.
    DATA = auto()  # A fixture or a snapshot, which some test reads.


def kind_of(reader: Reader, file: IndexedFile) -> Kind | None:
    """None for a file that is no test: a helper, a build file, or the product's code."""
    if file.role is not Role.TEST:
        return Kind.CODE if file.language == "rust" and _has_cases(reader, file) else None
    is_paperwork = not file.language and (
        _PAPERWORK.match(file.name) or _TOOL_SETTINGS.search(file.path)
    )
    if is_paperwork or _NO_TEST.fullmatch(file.name) or is_library(reader, file):
        return None
    if _SCRIPT.fullmatch(file.name):
        return Kind.SCRIPT
    if not file.language:
        return Kind.DATA
    is_named = _NAMED_AS_TEST.search(file.name)
    if _DATA_FOLDER.search(file.path) and not (is_named and _has_cases(reader, file)):
        return Kind.DATA
    if file.language == "python" and not is_named:
        return None  # No runner collects it; at most, other tests inherit its cases.
    # A test may inherit its cases, or be a plain script.
    is_script = _SCRIPT_FOLDER.search(f"/{file.path}") and not _is_imported(reader, file)
    looks_like_one = is_named or is_script
    if looks_like_one and not _NAMED_AS_HELPER.search(file.name) and file.language != "go":
        return Kind.CODE
    return Kind.CODE if _has_cases(reader, file) else None


def is_library(reader: Reader, file: IndexedFile) -> bool:
    """Whether a file such as `shop/test_utils.py` is a part of the product, despite its name."""
    if roles.is_in_test_folder(file.path) or not file.name.startswith("test"):
        return False
    if not (file.language and _NAMED_AS_HELPER.search(file.name)):
        return False
    return _is_imported(reader, file) or not _has_cases(reader, file)


def _is_imported(reader: Reader, file: IndexedFile) -> bool:
    importers = reader.index.graph.importers_of([file.id])
    return file.language != "rust" and any(each.is_stated for each in importers)


def _has_cases(reader: Reader, file: IndexedFile) -> bool:
    if file.language == "rust" and _RUST_TEST.search(reader.text(file.path) or ""):
        return True  # Also where a macro writes the functions.
    return file.role is Role.TEST and any(cases(reader.lines(file.path)))

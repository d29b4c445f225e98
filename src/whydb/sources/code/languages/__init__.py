"""The languages that have a code map. Each has a row here, and a folder beside this file."""

from typing import NamedTuple


class Language(NamedTuple):
    name: str
    folder: str
    suffixes: tuple[str, ...]
    grammar: str  # `module:function`
    query: str = "code"  # The `.scm` file of the code map.


LANGUAGES = (
    Language(
        name="python",
        folder="python",
        suffixes=(".py", ".pyi", ".pyw"),
        grammar="tree_sitter_python:language",
    ),
    Language(
        name="javascript",
        folder="javascript",
        suffixes=(".js", ".jsx", ".mjs", ".cjs"),
        grammar="tree_sitter_javascript:language",
    ),
    Language(
        name="typescript",
        folder="typescript",
        suffixes=(".ts", ".mts", ".cts"),
        grammar="tree_sitter_typescript:language_typescript",
    ),
    Language(
        name="tsx",
        folder="typescript",
        suffixes=(".tsx",),
        grammar="tree_sitter_typescript:language_tsx",
        query="tsx",
    ),
    Language(name="go", folder="go", suffixes=(".go",), grammar="tree_sitter_go:language"),
    Language(name="rust", folder="rust", suffixes=(".rs",), grammar="tree_sitter_rust:language"),
    Language(name="java", folder="java", suffixes=(".java",), grammar="tree_sitter_java:language"),
    Language(name="c", folder="c", suffixes=(".c",), grammar="tree_sitter_c:language"),
    Language(
        name="cpp",
        folder="cpp",
        suffixes=(".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"),
        grammar="tree_sitter_cpp:language",
    ),
    Language(
        name="csharp", folder="csharp", suffixes=(".cs",), grammar="tree_sitter_c_sharp:language"
    ),
    Language(
        name="ruby", folder="ruby", suffixes=(".rb", ".rake"), grammar="tree_sitter_ruby:language"
    ),
    Language(name="php", folder="php", suffixes=(".php",), grammar="tree_sitter_php:language_php"),
    Language(
        name="kotlin",
        folder="kotlin",
        suffixes=(".kt", ".kts"),
        grammar="tree_sitter_kotlin:language",
    ),
    Language(
        name="shell", folder="shell", suffixes=(".sh", ".bash"), grammar="tree_sitter_bash:language"
    ),
    Language(name="sql", folder="sql", suffixes=(".sql",), grammar="tree_sitter_sql:language"),
)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :].lower())

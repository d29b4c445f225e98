"""The languages that have a code map. Each has a row here, and a folder beside this file."""

from typing import NamedTuple


class Language(NamedTuple):
    name: str
    folder: str
    suffixes: tuple[str, ...]
    grammar: str  # `module:function`
    query: str = "code"  # The `.scm` file of the code map.
    file_names: tuple[str, ...] = ()  # In lower case, as the suffixes are.
    programs: tuple[str, ...] = ()  # What a `#!` line calls it, without a version.
    comment: str = "//"  # What starts a comment that ends with its line.
    has_soft_breaks: bool = False  # Whether its text may hold `text.SOFT_BREAK`.


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


LANGUAGES = (
    Language(
        name="python",
        folder="python",
        suffixes=_words(".py .pyi .pyw .py3 .wsgi .gyp .gypi .tac .bzl .star"),
        file_names=_words("sconstruct sconscript wscript .pythonrc"),
        programs=_words("python pythonw pypy ipython jython micropython uv pipx"),
        grammar="tree_sitter_python:language",
        comment="#",
    ),
    Language(
        name="javascript",
        folder="javascript",
        suffixes=_words(".js .jsx .mjs .cjs .es6 .jsm"),
        file_names=("jakefile",),
        programs=_words("node nodejs zx qjs gjs babel-node"),
        grammar="tree_sitter_javascript:language",
    ),
    Language(
        name="typescript",
        folder="typescript",
        suffixes=_words(".ts .mts .cts"),
        programs=_words("deno bun tsx ts-node ts-node-esm ts-node-script vite-node esno"),
        grammar="tree_sitter_typescript:language_typescript",
    ),
    Language(
        name="tsx",
        folder="typescript",
        suffixes=(".tsx",),
        grammar="tree_sitter_typescript:language_tsx",
        query="tsx",
    ),
    Language(
        name="go",
        folder="go",
        suffixes=(".go",),
        programs=("gorun",),
        grammar="tree_sitter_go:language",
    ),
    Language(
        name="rust",
        folder="rust",
        suffixes=(".rs",),
        programs=_words("rust-script cargo"),
        grammar="tree_sitter_rust:language",
    ),
    Language(
        name="java",
        folder="java",
        suffixes=(".java",),
        programs=_words("java jbang"),
        grammar="tree_sitter_java:language",
    ),
    Language(name="c", folder="c", suffixes=(".c",), grammar="tree_sitter_c:language"),
    Language(
        name="cpp",
        folder="cpp",
        suffixes=_words(
            """.h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tpp .tcc .txx .ixx .cppm .ccm
            .cxxm .cu .cuh .hip .ino"""
        ),
        grammar="tree_sitter_cpp:language",
    ),
    Language(
        name="csharp",
        folder="csharp",
        suffixes=_words(".cs .csx .cake"),
        programs=_words("dotnet dotnet-script"),
        grammar="tree_sitter_c_sharp:language",
    ),
    Language(
        name="ruby",
        folder="ruby",
        suffixes=_words(".rb .rake .gemspec .rbw .jbuilder .rabl .thor .podspec"),
        file_names=_words(
            """rakefile gemfile guardfile capfile vagrantfile podfile fastfile appfile config.ru
            brewfile berksfile dangerfile thorfile appraisals steepfile .irbrc .pryrc .simplecov"""
        ),
        programs=_words("ruby jruby truffleruby rake"),
        grammar="tree_sitter_ruby:language",
        comment="#",
    ),
    Language(
        name="php",
        folder="php",
        suffixes=_words(".php .phtml .php3 .php4 .php5 .php7 .php8 .ctp"),
        programs=_words("php php-cgi"),
        grammar="tree_sitter_php:language_php",
    ),
    Language(
        name="kotlin",
        folder="kotlin",
        suffixes=(".kt", ".kts"),
        programs=_words("kotlin kscript"),
        grammar="tree_sitter_kotlin:language",
    ),
    Language(
        name="shell",
        folder="shell",
        suffixes=_words(".sh .bash .zsh .ksh .bats .ebuild .eclass"),
        file_names=_words(
            """.bashrc .bash_profile .bash_aliases .bash_logout .profile .zshrc .zshenv .zprofile
            pkgbuild apkbuild"""
        ),
        programs=_words("sh bash zsh ksh mksh dash ash bats openrc-run"),
        grammar="tree_sitter_bash:language",
        comment="#",
    ),
    Language(
        name="sql",
        folder="sql",
        suffixes=_words(".sql .ddl .pgsql .psql .plpgsql .tsql .mysql"),
        grammar="tree_sitter_sql:language",
        comment="--",
    ),
)
BY_NAME = {language.name: language for language in LANGUAGES}
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_BY_FILE_NAME = {name: language for language in LANGUAGES for name in language.file_names}
_NAMED_FOR_A_VARIANT = ("Dockerfile.", "Containerfile.", "README.")  # As in `Dockerfile.php8`.


def language_of(path: str) -> Language | None:
    """What a file's name alone says. `views` also knows the settings, and reads the file."""
    name = path.rpartition("/")[2]
    if name.startswith(_NAMED_FOR_A_VARIANT):
        return None
    name = name.lower()
    return _BY_FILE_NAME.get(name) or _BY_SUFFIX.get(name[name.rfind(".") :])

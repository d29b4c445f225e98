"""The formatters, each in styles that lie far apart. Their programs must be on PATH."""

import re
import shlex
import subprocess
from collections.abc import Callable
from typing import NamedTuple


class Style(NamedTuple):
    name: str
    command: str  # The paths of the files are added to it.


class Language(NamedTuple):
    suffixes: tuple[str, ...]
    styles: tuple[Style, ...]
    pinned: str = "symbols"  # Or sections, or files.
    before_pinning: Callable[[str], str] | None = None


def _clang_format(name, options):
    return Style(name, f"clang-format -i --style='{{BasedOnStyle: {options}}}'")


def _ragged(text):
    """Go is kept in gofmt's only style, so it is taken out of that style before it is pinned."""
    kept_or_blank = r"""(`[^`]*`|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//.*|/\*[\s\S]*?\*/)|[ \t]+"""
    return re.sub(kept_or_blank, lambda found: found[1] or " ", text)


_CLANG_FORMAT = (
    _clang_format("Mozilla, 60 columns", "Mozilla, ColumnLimit: 60"),
    _clang_format("GNU", "GNU"),
    _clang_format("Google, 120 columns", "Google, ColumnLimit: 120"),
    _clang_format("WebKit, tabs", "WebKit, UseTab: Always"),
)
_PRETTIER = "prettier --write --no-config --no-editorconfig --log-level silent"
_PRETTIER_CODE = (
    Style("default", _PRETTIER),
    Style(
        "no semicolons, 50 columns",
        f"{_PRETTIER} --no-semi --single-quote --jsx-single-quote --print-width 50 --use-tabs"
        " --trailing-comma none --arrow-parens avoid",
    ),
    Style(
        "160 columns",
        f"{_PRETTIER} --print-width 160 --tab-width 4 --quote-props consistent"
        " --no-bracket-spacing --bracket-same-line --object-wrap collapse",
    ),
)
_PRETTIER_TEXT = (
    Style("default", _PRETTIER),
    Style(
        "wrapped at 50 columns",
        f"{_PRETTIER} --prose-wrap always --print-width 50 --single-quote --tab-width 4 --no-semi",
    ),
    Style("unwrapped", f"{_PRETTIER} --prose-wrap never --print-width 160 --no-bracket-spacing"),
)
_RUSTFMT = "rustfmt --edition 2021 --config skip_children=true"
_RUFF = "ruff format --isolated --no-cache --quiet"

LANGUAGES = {
    "c": Language((".c", ".h"), _CLANG_FORMAT),
    "cpp": Language((".cc", ".cpp", ".cxx", ".h", ".hpp"), _CLANG_FORMAT),
    "java": Language((".java",), _CLANG_FORMAT),
    "csharp": Language((".cs",), _CLANG_FORMAT),
    "rust": Language(
        (".rs",),
        (
            Style("tabs, 60 columns", f"{_RUSTFMT},hard_tabs=true,max_width=60"),
            Style("160 columns", f"{_RUSTFMT},max_width=160,use_small_heuristics=Max,tab_spaces=2"),
            Style(
                "2024, vertical",
                f"{_RUSTFMT},style_edition=2024,max_width=80,fn_params_layout=Vertical"
                ",match_block_trailing_comma=true,match_arm_leading_pipes=Always",
            ),
        ),
    ),
    "javascript": Language((".js", ".jsx", ".mjs", ".cjs"), _PRETTIER_CODE),
    "typescript": Language((".ts", ".mts", ".cts"), _PRETTIER_CODE),
    "tsx": Language((".tsx",), _PRETTIER_CODE),
    "markdown": Language((".md",), _PRETTIER_TEXT, pinned="sections"),
    "yaml": Language((".yml", ".yaml"), _PRETTIER_TEXT, pinned="files"),
    "go": Language(
        (".go",),
        (Style("default", "gofmt -w"), Style("fewest brackets", "gofmt -w -r '(a) -> a'")),
        before_pinning=_ragged,
    ),
    "python": Language(
        (".py",),
        (
            Style("default", _RUFF),
            Style(
                "tabs, 50 columns",
                f"{_RUFF} --line-length 50 --config \"format.quote-style='single'\""
                " --config \"format.indent-style='tab'\"",
            ),
            Style(
                "preview, 200 columns",
                f"{_RUFF} --line-length 200 --preview"
                " --config format.skip-magic-trailing-comma=true",
            ),
        ),
    ),
}


def reformat(folder, paths, style):
    """A file that the formatter refuses stays as it is."""
    subprocess.run(
        [*shlex.split(style.command), *paths], cwd=folder, capture_output=True, check=False
    )


def version(style):
    program = style.command.split()[0]
    command = ["go", "version"] if program == "gofmt" else [program, "--version"]
    return subprocess.check_output(command, text=True).strip()

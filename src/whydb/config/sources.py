"""The built-in document sources and importance tiers."""

import os
from typing import NamedTuple

from whydb.kinds import NoteKind, Tier
from whydb.patterns import pattern


class Source(NamedTuple):
    """`pattern` is matched against a whole path, in any case; `folder` names the spec folder."""

    name: str
    pattern: str
    importance: float
    memory_type: str
    spec_folder: str | None = None
    despite_git: bool = False  # Indexed even where git ignores it.


SKILL_FOLDERS = (".opencode/skill", ".claude/skills", ".agents/skills")
SPEC_FOLDERS = ("specs", ".opencode/specs", ".kiro/specs", "openspec", ".specify/memory")
MARKDOWN_SUFFIXES = (".md", ".mdx", ".mdc", ".markdown", ".qmd", ".rmd")
DOCUMENT_SUFFIXES = (*MARKDOWN_SUFFIXES, ".rst", ".adoc", ".asciidoc", ".org")
INSTRUCTIONS = "instructions"  # The source of the files that are written for coding agents.

_MARKUP = rf"\.(?:{'|'.join(suffix[1:] for suffix in DOCUMENT_SUFFIXES)})"
_INSTRUCTION_FILES = (
    # Below the root, only in capitals: `docs/agents.md` is a page of a manual.
    r"(?:agents|claude|gemini)\.md",
    r"(?:.*/)?(?-i:AGENTS|CLAUDE|GEMINI)(?:\.override|\.local)?\.md",
    r"(?:.*/)?(?:\.claude/rules|\.cursor/rules|\.kiro/steering)/.+\.mdc?",
    r"(?:.*/)?\.github/copilot-instructions\.md",
    r".+\.instructions\.md",
)
_DECISION_FOLDER = (
    r"(?:.*/)?(?:adrs?|(?:architectur(?:e|al)[-_])?decision(?:s|[-_]records?|[-_]log))"
)
_RECORD_AS_FOLDER = rf"{_DECISION_FOLDER}/(?:adr[-_]?)?\d{{3,}}[-_][^/]+/readme{_MARKUP}"
_SKILLS = r"(?:\.opencode/skill|\.claude/skills|\.agents/skills)"
_SPEC_ROOT = pattern(r"(?:\./)?(?:\.opencode/|\.kiro/|openspec/)?specs/")

SOURCES = (
    Source(
        "skill-readme",
        rf"{_SKILLS}/(?:(?P<folder>[^/]+)/(?:.*/)?)?readme\.(?:md|txt)",
        0.3,
        "semantic",
        "skill:{folder}",
        despite_git=True,
    ),
    Source(
        "project-readme",
        rf"(?!{_RECORD_AS_FOLDER})(?:.*/)?readme(?:\.txt|{_MARKUP})",
        0.4,
        "semantic",
        "project-readmes",
    ),
    Source(INSTRUCTIONS, "|".join(_INSTRUCTION_FILES), 0.5, "meta-cognitive"),
    Source(
        "constitutional",
        rf"{_SKILLS}/[^/]+/constitutional/[^/]+\.md|\.specify/memory/constitution\.md",
        1.5,
        "meta-cognitive",
        despite_git=True,
    ),
    Source(
        "memory",
        r"(?:\.opencode/)?specs/(?:(?P<folder>.+)/)?memory/[^/]+\.(?:md|txt)",
        0.5,
        "episodic",
        "{folder}",
        despite_git=True,
    ),
    Source(
        "spec",
        r"(?:(?:\.opencode/|\.kiro/)?specs|openspec(?:/specs)?)/(?:(?P<folder>.+)/)?[^/]+"
        + _MARKUP,
        0.5,
        "semantic",
        "{folder}",
        despite_git=True,
    ),
    Source(
        "decision",
        rf"(?:{_DECISION_FOLDER}/.+|(?:.*/)?adr[-_]?\d+[^/]*){_MARKUP}",
        0.9,
        "semantic",
    ),
    Source("note", r"(?!)", 0.5, "semantic"),
    Source("doc", rf".+{_MARKUP}|(?:.*/)?docs?/.+\.txt", 0.4, "semantic"),
)
BUILT_IN = {source.name: source for source in SOURCES}

SPEC_IMPORTANCE = {
    "spec": 0.9,
    "decision-record": 0.9,
    "plan": 0.8,
    "tasks": 0.6,
    "implementation-summary": 0.6,
}
NOTE_IMPORTANCE = {NoteKind.DECISION: 0.9, NoteKind.RULE: 1.5}
USUAL_IMPORTANCE = 0.5
RULE_IMPORTANCE = 1.5

# A rule's whole lift is in its weight, and a deprecated file is hidden rather than weighed.
TIERS: dict[str, float] = {
    Tier.CONSTITUTIONAL: 1.0,
    Tier.CRITICAL: 2.0,
    Tier.IMPORTANT: 1.5,
    Tier.NORMAL: 1.0,
    Tier.TEMPORARY: 0.5,
    Tier.DEPRECATED: 1.0,
}
MEMORY_TYPES = ("semantic", "episodic", "meta-cognitive")


def spec_folder_name(written: str) -> str:
    """`specs/012-cart/` is the spec folder `012-cart`."""
    return _SPEC_ROOT.sub("", written.replace(os.sep, "/"), 1).strip("/")


def in_spec_folder(folder: str | None, wanted: str) -> bool:
    return folder is not None and f"{folder}/".startswith(f"{wanted}/")


def multiplier(importance: float) -> float:
    return round(0.5 + importance, 6)

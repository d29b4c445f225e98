"""Judgements that several answers share. Each is made here, once."""

from typing import NamedTuple

YEAR = 365 * 86400

SWEEPING_COMMIT_FILES = 40
"""A commit that changes more files explains none of them, and does not tie them together."""

FOCUSED_COMMIT_FILES = 15
"""A commit that changes no more files than this is good evidence that they belong together."""

TELLING_SUBJECT_WORDS = 4
"""Two commits seldom share so long a subject by chance."""

UNREAD_COMMIT_FILES = 300
"""The diffs of a larger commit are not read. Smaller sweeps are read, to find renames."""

FOLDER_STEMS = frozenset({"__init__", "index", "lib", "mod"})
"""A file with one of these stems stands for its folder, as `cart/__init__.py` does for `cart`."""


def is_sweeping(files_changed: int) -> bool:
    return files_changed > SWEEPING_COMMIT_FILES


def fading(age_seconds: float, half_life_years: float) -> float:
    """The weight of a commit, from 1 for a new one down to 0."""
    return float(0.5 ** (max(age_seconds, 0) / (half_life_years * YEAR)))


class ModuleName(NamedTuple):
    folders: list[str]
    stem: str


def module_name(path: str) -> ModuleName:
    """What a file goes by: its own stem, or that of the folder that it stands for."""
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0] or name
    if stem in FOLDER_STEMS and folders:
        return ModuleName(folders[:-1], folders[-1])
    return ModuleName(folders, stem)

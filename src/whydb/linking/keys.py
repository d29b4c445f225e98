"""The keys under which declarations are stored, and questions about other files are recorded."""

from whydb.policy import FOLDER_STEMS


def presence(path: str) -> str:
    """One key for all the paths at which an import of one name is looked for."""
    folder, _, name = path.rpartition("/")
    stem = name.partition(".")[0]
    # The files that stand for their folders are far too many to share one key.
    return "?" + (folder.rpartition("/")[2] if stem in FOLDER_STEMS else stem)


def namesakes(name: str) -> str:
    return "*" + name


def content(path: str) -> str:
    return "=" + path


def member(family: str, package: str, name: str) -> str:
    return f"{family} {package} {name}"


def package(family: str, name: str) -> str:
    return f"/{family} {name}"


def is_package(key: str) -> bool:
    return key.startswith("/")


def extension(family: str, owner: str, name: str) -> str:
    return f"+{family} {owner} {name}"

"""Read the collections and contexts of QMD's `index.yml`."""

from pathlib import Path
from typing import Any, NamedTuple

from whydb.config.settings import check_name, folder_at
from whydb.errors import InputError
from whydb.refs import SCHEME
from whydb.sources.documents import frontmatter
from whydb.sources.files.disk import read_text

_KNOWN = ("path", "pattern", "ignore", "includeByDefault", "context")


class QmdCollection(NamedTuple):
    name: str
    folder: Path
    masks: list[str]
    ignore: list[str]
    default: bool
    contexts: dict[str, str]


class QmdIndex(NamedTuple):
    global_context: str
    collections: list[QmdCollection]
    left_out: list[str]


def read(file: Path) -> QmdIndex:
    text = read_text(file.parent, file.name)
    if text is None:
        raise InputError(f"Cannot read {file} as text.")
    fields, flaw = frontmatter.load(text)
    if flaw:
        raise InputError(f"{file}:{flaw.line}: {flaw.message}")
    entries, context = fields.pop("collections", None), fields.pop("global_context", "")
    if not isinstance(context, str) or not isinstance(entries or {}, dict) or entries is None:
        raise InputError(f"{file} is not QMD's index.yml: it needs a mapping named `collections`.")
    left_out = [f"Left out `{key}`, which whydb has no use for." for key in fields]
    collections = []
    for name, entry in (entries or {}).items():
        try:
            collections.append(_collection(file, name, entry))
        except InputError as error:
            left_out.append(f"Left out collection {name!r}: {error}")
            continue
        left_out += [
            f"Left out `{key}` of {name!r}: whydb "
            + ("never runs a command from settings." if key == "update" else "has no use for it.")
            for key in entry
            if key not in _KNOWN
        ]
    return QmdIndex(context, collections, left_out)


def _collection(file: Path, name: str, entry: Any) -> QmdCollection:
    check_name(name, "collection")
    if not isinstance(entry, dict) or not isinstance(entry.get("path"), str) or not entry["path"]:
        raise InputError("It has no `path`.")
    folder = folder_at(file.parent, entry["path"].replace("\0", ""))
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    contexts = entry.get("context") or {}
    contexts = contexts if isinstance(contexts, dict) else {"/": contexts}
    if not all(isinstance(text, str) for text in contexts.values()):
        raise InputError("Its `context` must map paths to text.")
    return QmdCollection(
        name,
        folder,
        _globs(entry.get("pattern")),
        _globs(entry.get("ignore")),
        str(entry.get("includeByDefault")).lower() not in ("false", "no", "off"),
        {f"{SCHEME}{name}/{path.strip('/')}".rstrip("/"): text for path, text in contexts.items()},
    )


def _globs(value: Any) -> list[str]:
    """In QMD a glob with no slash matches at the top only; here it needs a leading one for that."""
    globs = value if isinstance(value, list) else [value] if value else []
    if not all(isinstance(glob, str) for glob in globs):
        raise InputError("Its `pattern` and `ignore` must be globs.")
    return [glob if "/" in glob else f"/{glob}" for glob in globs]

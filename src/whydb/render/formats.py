"""Write a result's JSON form as JSON, Markdown, CSV, XML or a list of files."""

import io
import json
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from whydb.deferred import deferred
from whydb.patterns import pattern
from whydb.render.page import CHARACTERS_PER_TOKEN, allot
from whydb.render.safe import fence, name, one_line, visible

if TYPE_CHECKING:
    import csv
    from xml.etree import ElementTree
else:
    csv = deferred("csv")
    ElementTree = deferred("xml.etree.ElementTree")

Data = dict[str, Any]

_COLUMNS = (
    "track",
    "ref",
    "kind",
    "path",
    "line",
    "end_line",
    "score",
    "title",
    "snippet",
    "state",
    "collection",
    "context",
    "content",
)
_MARKDOWN_SIGN = pattern(r"[\\`*_\[\]<>|&~]|(?<=\s)[@#]|^[@#]")


def within(data: Data, budget: int, write: Callable[[Data], str]) -> Data:
    """Cut the lists by whole items, fairly, until the written form fits."""
    room = budget * CHARACTERS_PER_TOKEN
    if len(write(data)) <= room:
        return data
    lists = dict(_lists(data))
    cut: Data = data | {key: [] for key in lists}
    cut["totals"] = {key: len(items) for key, items in lists.items()} | data["totals"]
    cut["warnings"] = [*data["warnings"], f"Cut to about {budget} tokens; see `totals`."]
    bare = len(write(cut))
    sizes = [[len(write(cut | {key: [item]})) - bare + 2 for item in lists[key]] for key in lists]
    counts = allot(sizes, [1.0] * len(sizes), room - bare)
    return cut | {key: lists[key][:count] for key, count in zip(lists, counts, strict=True)}


def as_json(data: Data) -> str:
    return visible(json.dumps(data, ensure_ascii=False))


def as_markdown(data: Data) -> str:
    lines = []
    for track, items in _lists(data):
        total = data["totals"].get(track, 0)
        lines += [f"## {track}" + (f" ({len(items)} of {total})" if total > len(items) else ""), ""]
        for item in items:
            words = (
                item.get("state"),
                item.get("title") or item.get("reason") or "; ".join(item.get("reasons", ())),
            )
            about = " ".join(markdown_text(word) for word in words if word)
            lines.append(f"- {markdown_code(item.get('ref') or item['path'])} {about}".rstrip())
            if item.get("context"):
                lines.append(f"  - Context: {markdown_text(item['context'], 2000)}")
            if body := item.get("content") or item.get("snippet"):
                marks = fence(body)
                lines += [f"  {line}".rstrip() for line in (marks, *body.split("\n"), marks)]
        lines.append("")
    return visible("\n".join(lines).rstrip() or "Nothing matched.")


def markdown_text(text: str, width: int = 200) -> str:
    """One line that renders as written: no markup, no HTML, no mention."""
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", one_line(text, width))


def markdown_code(text: str) -> str:
    marks, pad = fence(text, 1), " " if "`" in text else ""
    return f"{marks}{pad}{name(text)}{pad}{marks}"


def as_csv(data: Data) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for track, items in _lists(data):
        rows = ({"title": "; ".join(e.get("reasons", ()))} | e | {"track": track} for e in items)
        writer.writerows([_cell(row.get(column)) for column in _COLUMNS] for row in rows)
    return visible(output.getvalue().removesuffix("\n"))


def as_xml(data: Data) -> str:
    def fill(element: ElementTree.Element, value: Any) -> None:
        if isinstance(value, dict):
            for key, item in value.items():
                if item is not None:
                    fill(ElementTree.SubElement(element, key), item)
        elif isinstance(value, list):
            for item in value:
                fill(ElementTree.SubElement(element, "item"), item)
        else:
            text = value if isinstance(value, str) else json.dumps(value)
            element.text = re.sub("[\ufffe\uffff]", "\ufffd", visible(text))

    root = ElementTree.Element("result")
    fill(root, data)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode")


def as_files(data: Data) -> str:
    """Each file once, best first, in a form that `get` takes."""
    paths = (_file_of(item) for _, items in _lists(data) for item in items if item.get("path"))
    return visible("\n".join(map(name, dict.fromkeys(paths))))


WRITERS: dict[str, Callable[[Data], str]] = {
    "json": as_json,
    "md": as_markdown,
    "csv": as_csv,
    "xml": as_xml,
    "files": as_files,
}


def _lists(data: Data) -> Iterator[tuple[str, list[Data]]]:
    for key, value in data.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield key, value


def _file_of(item: Data) -> str:
    is_outside = "collection" in item and item["ref"].startswith("whydb://")
    home = item.get("repository") or (item["collection"] if is_outside else None)
    return f"whydb://{home}/{item['path']}" if home else str(item["path"])


def _cell(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    risky = isinstance(value, str) and (
        value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    )
    return f"'{value}" if risky else value

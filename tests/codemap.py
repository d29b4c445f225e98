"""Check the code map of a `Repo` in any language.

Mark a call with a comment on its line, and `check_calls` holds the whole repository to the marks:

    cart.save()  # -> Cart.save          resolved to this symbol, or to `path::Cart.save`
    thing.save() // -> ?Cart.save        only possible
    os.save()    # -> nothing            linked to nothing in the project
    Cart(save()) # -> Cart, save         all that the line calls
"""

import re
import textwrap
from contextlib import closing

import apsw

from whydb.sources.code.languages import language_of
from whydb.sources.code.parse import parse_code

_MARK = re.compile(r"(?:#|//|--) -> (.+)$")
_ALL = 1000


def symbols(path, text):
    """`{dotted name: kind}` of one file's text, which must parse without a flaw."""
    code = parse_code(language_of(path), textwrap.dedent(text).lstrip("\n"))
    assert not code.flaws
    return {symbol.name: symbol.kind for symbol in code.symbols}


def imports(repo, path):
    """The set of paths that a file depends on."""
    sql = """SELECT t.path FROM imports JOIN files f ON f.id = file_id
             JOIN files t ON t.id = target_id WHERE f.path = ?"""
    repo.memory.refresh()
    with closing(apsw.Connection(str(repo.root / ".whydb/cache/index.db"))) as db:
        return {target for (target,) in db.execute(sql, [path])}


def callers(repo, ref, confidence="resolved"):
    """The set of `path::symbol` (or `path:line`, outside any symbol) that call a ref."""
    found = repo.memory.callers(ref, limit=_ALL).callers
    return {site.ref for site in found if site.confidence == confidence}


def check_calls(repo, files):
    """Write the files. Each marked line calls just what it says, seen from both ends."""
    repo.write(files)
    marks = {
        (path, number): {each.strip() for each in mark[1].split(",")} - {"nothing"}
        for path in files
        for number, line in enumerate((repo.root / path).read_text("utf-8").split("\n"), 1)
        if (mark := _MARK.search(line))
    }
    assert marks, "No line is marked."
    found = {place: set() for place in marks}
    for path in {path for path, _ in marks}:
        for site in repo.memory.callees(path, limit=_ALL).callees:
            if (place := (path, site.line)) in marks:
                sign = "?" if site.confidence == "possible" else ""
                in_full = sign + site.ref in marks[place]
                found[place].add(sign + (site.ref if in_full else site.symbol))
                back = repo.memory.callers(site.ref, limit=_ALL).callers
                ends = {(each.path, each.line, each.confidence) for each in back}
                assert (*place, site.confidence) in ends, f"callers {site.ref} misses {place}"
    wrong = {place: found[place] for place in marks if found[place] != marks[place]}
    assert not wrong, "\n".join(f"{p}: {wrong[p]}, not {marks[p]}" for p in wrong)

"""One history, told in each mapped language: `why` follows the code through all of it."""

from typing import NamedTuple

import pytest


class Dialect(NamedTuple):
    suffix: str
    function: str  # With NAME and BODY.
    line: str  # A statement, with VALUE.
    other_line: str
    comment: str
    file: str = "DEFINITIONS"


def braces(suffix, head, declaration, file="DEFINITIONS", end=";"):
    return Dialect(
        suffix,
        function=f"{head} {{\nBODY\n}}",
        line=f"{declaration}pause = backoff(replica_lag, VALUE){end}",
        other_line=f"record_attempt(journal, pause, replica_lag){end}",
        comment="//",
        file=file,
    )


CLASS = "class Net {\nDEFINITIONS\n}"
DIALECTS = [
    Dialect(
        "py",
        "def NAME(journal):\nBODY",
        "pause = backoff(replica_lag, VALUE)",
        "record_attempt(journal, pause, replica_lag)",
        "#",
    ),
    Dialect(
        "rb",
        "def NAME(journal)\nBODY\nend",
        "pause = backoff(replica_lag, VALUE)",
        "record_attempt(journal, pause, replica_lag)",
        "#",
    ),
    Dialect(
        "sh",
        "NAME() {\nBODY\n}",
        "pause=$(backoff replica_lag VALUE)",
        "record_attempt journal pause replica_lag",
        "#",
    ),
    Dialect(
        "sql",
        "CREATE TABLE NAME (\nBODY\n);",
        "backoff_pause INTEGER DEFAULT VALUE,",
        "recorded_attempt_journal TEXT NOT NULL",
        "--",
    ),
    Dialect(
        "php",
        "function NAME($journal) {\nBODY\n}",
        "$pause = backoff($replica_lag, VALUE);",
        "record_attempt($journal, $pause, $replica_lag);",
        "//",
        "<?php\nDEFINITIONS",
    ),
    braces("js", "function NAME(journal)", "const "),
    braces("ts", "function NAME(journal: Journal): void", "const "),
    braces("tsx", "function NAME(journal: Journal): void", "const "),
    braces("go", "func NAME(journal Journal)", "var ", "package net\n\nDEFINITIONS", end=""),
    braces("rs", "fn NAME(journal: Journal)", "let "),
    braces("c", "void NAME(int journal)", "int "),
    braces("cpp", "void NAME(Journal& journal)", "auto "),
    braces("java", "void NAME(Journal journal)", "int ", CLASS),
    braces("cs", "void NAME(Journal journal)", "var ", CLASS),
    braces("kt", "fun NAME(journal: Journal)", "val ", end=""),
]


def text_of(dialect, functions, indent="  ", remark=None):
    """`functions` maps each name to its statements."""
    definitions = []
    for name, lines in functions.items():
        remarks = [f"{dialect.comment} {remark}"] if remark else []
        body = "\n".join(indent + line for line in [*remarks, *lines])
        definitions.append(dialect.function.replace("NAME", name).replace("BODY", body))
    return dialect.file.replace("DEFINITIONS", "\n\n".join(definitions)) + "\n"


def told(answer):
    return [(hit.title, *hit.change) for hit in answer.changes]


@pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.suffix)
def test_a_definition_and_its_line_are_followed_through_everything(repo, dialect):
    first, second, last = (f"{stem}.{dialect.suffix}" for stem in ("net", "retry", "src/again"))
    unrelated = [dialect.other_line.replace("replica_lag", "zone").replace("attempt", "visit")]

    def body(value):
        return [dialect.line.replace("VALUE", value), dialect.other_line]

    def commit(subject, path, functions, more=None, **style):
        repo.commit(subject, {path: text_of(dialect, functions, **style).encode()} | (more or {}))

    commit("Start", second, {"greet": unrelated})
    commit("Write", first, {"visit": unrelated, "wait": body("5")})
    commit("chore: tidy", first, {"visit": unrelated, "wait": body("30")})
    commit("Touch another", first, {"visit": unrelated * 2, "wait": body("30")})
    style = {"indent": "    ", "remark": "The replica lags."}
    reformatted = text_of(dialect, {"visit": unrelated * 2, "wait": body("30")}, **style)
    repo.commit("Fix the outage", {first: reformatted.replace("\n", "\r\n").encode()})
    commit("Rename", first, {"visit": unrelated * 2, "pause_for": body("30")}, **style)
    left = {first: text_of(dialect, {"visit": unrelated * 2}, **style).encode()}
    commit("Move", second, {"greet": unrelated, "pause_for": body("30")}, left)
    commit("Move the file", last, {"greet": unrelated, "pause_for": body("30")}, {second: None})
    edited = text_of(dialect, {"added": unrelated * 3, "greet": unrelated, "pause_for": body("30")})
    repo.write({last: edited.encode()})

    whole = repo.memory.why(f"{last}::pause_for")
    assert told(whole) == [
        ("Move the file", "moved"),
        ("Move", "moved"),
        ("Rename", "renamed"),
        ("chore: tidy", "changed"),
        ("Write", "introduced"),
    ]
    assert whole.origin == whole.changes[-1] and not whole.warnings

    number = [line.strip() for line in edited.split("\n")].index(body("30")[0]) + 1
    line = repo.memory.why(f"{last}:{number}")
    assert told(line) == [each for each in told(whole) if each[0] != "Rename"]
    assert (line.changes[2].before, line.changes[2].after) == (body("5")[0], body("30")[0])

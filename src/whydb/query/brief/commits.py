"""Choose the commits that explain a piece of code."""

import math
import re
from collections.abc import Sequence

from whydb.patterns import pattern
from whydb.query.history import commit_hit
from whydb.query.impact.cochange import fading, newest
from whydb.query.reader import Reader
from whydb.query.symbol_history import commits_of
from whydb.query.targets import Target
from whydb.results.hits import Hit
from whydb.sources.files.disk import read_text

_CHORE = pattern(
    r"\b(?:typos?|spelling|grammar|wording|white ?space|(?:re)?format(?:ted|ting)|reformat|lint\w*"
    r"|pep ?8|flake8|ruff|black|isort|mypy|pyright|pylint|pyupgrade|prettier|eslint|clippy|gofmt"
    r"|rustfmt|pre-commit|copyright|licen[sc]e|bump|wip|clean ?ups?|type (?:hint|annotation)s?"
    r"|typing|type_checking|coverage|drop (?:support|python)|dev dependencies"
    r"|annotations|docstrings?|comments?|code style|unused|f-strings?)\b"
    r"|^(?:merge|chore|style|docs?|tests?|ci|build|fixup!|squash!|release|format)\b",
    re.IGNORECASE,
)
_TRAILER = pattern(r"^(?:[\w-]+-by|change-id):.*|https?://\S+", re.IGNORECASE | re.MULTILINE)
_OF_FILE = "paths p JOIN changes ON now_id = p.id JOIN commits c ON c.id = commit_id WHERE path = ?"
_LISTED = "commits c, (SELECT '' AS status) WHERE id IN (SELECT value FROM json_each(?))"
_SWEEPING = 60  # Files.
_HALF_LIFE = 10  # Years.


def explaining(reader: Reader, targets: Sequence[Target], limit: int) -> tuple[list[Hit], int]:
    """The best, and how many there are. A commit counts if it is focused and gives a reason."""
    db, scores, subjects = reader.db, dict[int, float](), dict[int, str]()
    now, ignored = newest(db), read_text(reader.checkout.root, ".git-blame-ignore-revs") or ""
    for target in targets:
        lines = commits_of(reader, target) if target.spans else None
        for commit, sha, time, size, subject, body, status in db.rows(
            f"""SELECT c.id, sha, time, size, subject, substr(body, 1, 600), status
                FROM {_OF_FILE if lines is None else _LISTED} AND size <= ? ORDER BY depth, sha""",
            *(target.path if lines is None else list(lines), _SWEEPING),
        ):
            first = commit == min(lines) if lines else status == "A"
            if sha in ignored:
                continue
            subjects[commit] = "" if first else subject
            words = len(subject.split()) + len(_TRAILER.sub("", body).split() if body else ()) / 2
            score = math.log1p(min(words, 40)) * (2 if first else 1) / (size + 2) ** 0.4
            score *= math.log(2 + min(lines[commit], 40)) if lines else 1
            scores[commit] = max(score * fading(now - time, _HALF_LIFE), scores.get(commit, 0))
    hits: dict[str, Hit] = {}
    for commit in sorted(scores, key=scores.__getitem__, reverse=True):
        if len(hits) < limit and not _CHORE.search(subjects[commit]):
            hit = commit_hit(reader, commit, score=round(scores[commit], 3))
            hits.setdefault(hit.title, hit)  # A backport repeats its subject.
    return list(hits.values()), len(scores) if len(hits) == limit else len(hits)

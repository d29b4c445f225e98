"""Find where work is going on, from the latest commits that people made for a reason."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from posixpath import basename, dirname

from whydb.patterns import pattern
from whydb.policy import YEAR, is_sweeping
from whydb.query.brief.project.layout import Layout, is_product
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why, related
from whydb.render.safe import quoted
from whydb.results.related import Related
from whydb.storage.history import Commit

_COMMITS_READ = 400
_COMMITS_COUNTED = 40
_FEWEST_COUNTED = 10  # Older ones than a year count only to make up this number.
_FOCUSED = 6  # Files.
_NAMED_FILES = 2
_CROWDED = 0.6  # A folder with this share of the commits is shown as its files.
_ROBOT = pattern(
    r"\[bot\]|\bbot$|dependabot|renovate|greenkeeper|github.actions|weblate|transifex",
    re.IGNORECASE,
)
_UPKEEP = pattern(
    r"(?:docs?|ci|tests?|chore|style|build)[(:]|.*\b(?:typos?|typing|lint)\b", re.IGNORECASE
)
_ROUTINE = pattern(
    r"""\w+\((?:deps[\w-]*|release)\) | deps:
    | (?:[\w()/-]+:\ )? (?:
          bump\b | (?:prepare\ (?:for\ )?)?(?:release|publish)\b(?:\ version)?(?:\ \S*\d|$)
        | (?:start\ )?(?:version\ |\S+[-@\ ])?v?\d+\.\d+\S*(?:\ \(\#\d+\))?$
        | (?:update|upgrade)\b.*\b
          (?:dependenc(?:y|ies)|deps|lock\ ?file|to\ (?:version\ )?v?\d+[.\d]*\b(?:\ \(|$))
        | fix\ (?:an?\ |some\ )?typos?\b )
    | .*\bversion\ bump | \[(?:pre-commit\.ci|maven-release-plugin)\]""",
    re.IGNORECASE | re.VERBOSE,
)


def real_commits(reader: Reader) -> list[Commit]:
    """The newest first: no robot's, no bump and no release, unless there is nothing else."""
    latest = reader.index.history.latest(_COMMITS_READ)
    real = [
        each
        for each in latest
        if not _ROBOT.search(each.author) and not _ROUTINE.match(each.subject)
    ]
    return sorted(real or latest, key=lambda commit: -commit.time)


def active_places(reader: Reader, layout: Layout, commits: Sequence[Commit]) -> list[Related]:
    """The folders and files that most of the latest commits to code changed."""
    recent = [commit for commit in commits if not is_sweeping(commit.size)]
    by_file = reader.index.history.commits_by_file([commit.id for commit in recent])
    files = [file for file in layout.files if file.path in by_file]
    code = [file for file in files if is_product(file)]
    touching = {commit_id for file in code or files for commit_id in by_file[file.path]}
    counted = [commit for commit in recent if commit.id in touching][:_COMMITS_COUNTED]
    of_a_year = [commit for commit in counted if commit.time > commits[0].time - YEAR]
    counted = of_a_year if len(of_a_year) >= _FEWEST_COUNTED else counted[:_FEWEST_COUNTED]
    commits_of = {
        file.path: own
        for file in code or files
        if (own := [commit for commit in counted if commit.id in by_file[file.path]])
    }
    folders: dict[str, list[str]] = {}
    for path in commits_of:
        folders.setdefault(dirname(path), []).append(path)

    def place(paths: list[str]) -> Related:
        return _place({path: commits_of[path] for path in paths}, len(counted))

    places = []
    for folder, paths in folders.items():
        whole = place(paths)
        is_split = not folder or whole.score > _CROWDED
        places += [place([path]) for path in paths] if is_split else [whole]
    return sorted(places, key=lambda each: (-each.score, each.ref))


def _place(commits_of: dict[str, list[Commit]], counted: int) -> Related:
    """One file, or several of one folder, with a late commit that shows what the work is."""
    commits = {commit.id: commit for own in commits_of.values() for commit in own}.values()
    newest = sorted(commits, key=lambda commit: (-commit.time, commit.sha))
    example = min(newest[:4], key=lambda c: (bool(_UPKEEP.match(c.subject)), c.size > _FOCUSED))
    busiest = Counter({basename(path): len(own) for path, own in commits_of.items()})
    path = next(iter(commits_of))
    reasons = [Reason(Why.WORKED_ON, commits=len(commits), counted=counted)]
    if len(commits_of) > 1:
        path = f"{dirname(path)}/"
        names = ", ".join(name for name, _ in busiest.most_common(_NAMED_FILES))
        reasons.append(Reason(Why.MAINLY, what=names))
    date = time.strftime("%Y-%m-%d", time.gmtime(example.time))
    reasons.append(Reason(Why.FOR_EXAMPLE, date=date, subject=quoted(example.subject, 80)))
    return related(path, reasons, score=round(len(commits) / counted, 4))

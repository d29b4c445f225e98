"""What an answer costs an agent, at four characters a token."""

import math
from collections import Counter
from statistics import mean, median

import whydb
from benchmarks.corpora import SPHINX, checkout
from benchmarks.quality.history import EARLIER, later_commits
from benchmarks.quality.retrieval import code_sets, labels_of
from whydb import terms
from whydb.query.search import text as search_text
from whydb.render import page
from whydb.sources.code.languages import language_of

_WINDOW = 60  # Lines that either agent reads at a place.
_FILES = 10


def to_the_right_file(options):
    """Both agents read a list, then open its places in turn until one is in a labelled file.

    When whydb's list has none, its agent pays for that, and then for the grep as well.
    """
    for name, folder, questions in code_sets(options):
        files = (f for f in sorted(folder.rglob("*")) if f.is_file() and language_of(f.name))
        texts = {
            f.relative_to(folder).as_posix(): f.read_text(errors="replace").split("\n")
            for f in files
        }
        rows = []
        with whydb.init(folder, auto_refresh=False) as memory:
            for question in questions:
                wanted = {label[0] for label in labels_of(question)}
                grep, grep_found = _read(texts, wanted, *_grep(texts, question["query"]))
                found = memory.search(question["query"])
                answer = page.text(search_text.search(found))
                places = [
                    (h.path, h.line, h.end_line)
                    for h in found.code
                    if h.ref in answer and h.path in texts
                ]
                ours, our_found = _read(texts, wanted, answer, places)
                rows.append((ours + (0 if our_found else grep), our_found, grep, grep_found))
        labels = ("whydb", "whydb_found", "grep", "grep_found")
        yield (
            name,
            {
                k: float(mean(column))
                for k, column in zip(labels, zip(*rows, strict=True), strict=True)
            },
        )


def _grep(texts, query):
    """A careful grep: stems in any case, files ranked by rare words, two lines of each."""
    words = [w.lower() for w in terms.words(query) if w.lower() not in terms.STOP_WORDS]
    stems = {terms.stem(word).rstrip("i") or word for word in words}
    lowered = {path: [line.lower() for line in lines] for path, lines in texts.items()}
    counts = {
        p: {s: sum(s in line for line in lines) for s in stems} for p, lines in lowered.items()
    }
    holders = Counter(stem for each in counts.values() for stem in stems if each[stem])
    weights = {stem: math.log(1 + len(texts) / n) for stem, n in holders.items()}
    scores = {
        path: sum(w * (math.log1p(each[s]) + 2 * (s in path.lower())) for s, w in weights.items())
        for path, each in counts.items()
    }
    listing, places = [], []
    for path in sorted(filter(scores.get, scores), key=scores.get, reverse=True)[:_FILES]:
        worth = [sum(w for s, w in weights.items() if s in line) for line in lowered[path]]
        best = sorted(range(len(worth)), key=worth.__getitem__, reverse=True)[:2]
        listing += [f"{path}:{n + 1}:{texts[path][n].strip()[:160]}" for n in best]
        places.append((path, max(best[0] - _WINDOW // 2, 1), math.inf))
    return "\n".join(listing), places


def _read(texts, wanted, listing, places):
    spent = len(listing)
    for path, first, last in places:
        spent += len("\n".join(texts[path][first - 1 : min(last, first + _WINDOW - 1)]))
        if path in wanted:
            return spent / 4, True
    return spent / 4, False


def sections(_):
    """For each commit subject, the best document hit: its section beside its whole file."""
    pairs = []
    with whydb.init(checkout(SPHINX, EARLIER[SPHINX]), auto_refresh=False) as memory:
        for subject, _ in list(later_commits(SPHINX))[:300]:
            for hit in memory.search(subject, tracks=["knowledge"], limit=1).knowledge:
                pairs.append(
                    [len(memory.get(ref).items[0].content) / 4 for ref in (hit.ref, hit.path)]
                )
    part, whole = zip(*pairs, strict=True)
    yield (
        SPHINX,
        {
            "hits": len(pairs),
            "section": median(part),
            "file": median(whole),
            "saved": 1 - sum(part) / sum(whole),
        },
    )

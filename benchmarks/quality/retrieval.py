"""Search against judged queries: Semble's benchmark for code, and a BEIR set for documents."""

import csv
import json
import math
import subprocess
import tarfile
import time
from collections import defaultdict
from statistics import mean, median

import whydb
from benchmarks.corpora import WORK, clone

REPOSITORIES = "fastapi flask pydantic redux gin cobra gson rack tokio click zod axum libuv"


def code(options):
    for name, folder, questions in code_sets(options):
        asked = [(each["query"], labels_of(each)) for each in questions]
        yield name, _scored(folder, "code", asked, options)


def code_sets(options):
    """Each repository's benchmarked folder, with no history, and its questions."""
    known = {each["name"]: each for each in json.loads((options.data / "repos.json").read_text())}
    for name in options.only or REPOSITORIES.split():
        folder, entry = WORK / f"code-{name}", known[name]
        if not folder.exists():
            command = ["git", "archive", entry["revision"], entry.get("benchmark_root") or "."]
            with (
                subprocess.Popen(command, cwd=clone(entry["url"]), stdout=subprocess.PIPE) as git,
                tarfile.open(fileobj=git.stdout, mode="r|") as files,
            ):
                files.extractall(folder, filter="data")
        yield name, folder, json.loads((options.data / f"annotations/{name}.json").read_text())


def labels_of(question):
    """Each a path, with the first and last line that a hit must touch."""
    given = question["relevant"] + question.get("secondary", [])
    given = [{"path": each} if isinstance(each, str) else each for each in given]
    return [(e["path"], e.get("start_line", 1), e.get("end_line", math.inf)) for e in given]


def documents(options):
    """Each document becomes one Markdown file."""

    def entries(name):
        with (options.data / name).open(encoding="utf-8") as lines:
            return {entry["_id"]: entry for entry in map(json.loads, lines)}

    folder = WORK / options.data.name
    if not folder.exists():
        folder.mkdir(parents=True)
        for key, entry in entries("corpus.jsonl").items():
            (folder / f"{key}.md").write_text(f"# {entry['title']}\n\n{entry['text']}\n", "utf-8")
    queries, labels = entries("queries.jsonl"), defaultdict(list)
    with (options.data / "qrels/test.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            labels[row["query-id"]] += [(f"{row['corpus-id']}.md", 1, math.inf)] * (
                row["score"] != "0"
            )
    asked = [(queries[key]["text"], wanted) for key, wanted in labels.items() if wanted]
    yield options.data.name, _scored(folder, "knowledge", asked, options)


def _scored(folder, track, asked, options):
    modes, scores, times = {"semantic": options.semantic, "rerank": options.rerank}, [], []
    with whydb.init(folder, auto_refresh=False) as memory:
        if options.semantic:
            memory.embed()
        for query, labels in asked:
            start = time.perf_counter()
            hits = getattr(memory.search(query, tracks=[track], **modes), track)
            times.append(time.perf_counter() - start)
            scores.append(ndcg(hits, labels))
    return {"queries": len(asked), "ndcg@10": mean(scores), "ms": 1000 * median(times)}


def _path_of(hit):
    return f"{hit.repository}/{hit.path}" if hit.repository else hit.path


def ndcg(hits, labels):
    """A label is earned by the first hit that meets it; a second hit in its file earns nothing."""
    earning = set()
    for path, first, last in labels:
        meeting = (
            n
            for n, h in enumerate(hits)
            if _path_of(h) == path and h.line <= last and first <= h.end_line
        )
        earning.add(next(meeting, None))
    ideal = sum(1 / math.log2(rank + 2) for rank in range(min(len(labels), 10)))
    return sum(1 / math.log2(rank + 2) for rank in earning - {None}) / ideal

"""Pin symbols of a clone, run a real formatter over it, and count the notes that drift flags.

Then change one token of each pinned symbol, and count the notes that stay fresh.
"""

import argparse
import tempfile
from pathlib import Path

import whydb
from benchmarks import corpora
from benchmarks.formatters.styles import LANGUAGES, version
from benchmarks.formatters.trial import Trial, sample_files, write_files
from whydb.kinds import STALE


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("clones", nargs="+", help="A folder, or `owner/name` on GitHub.")
    parser.add_argument("--pins", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(version(LANGUAGES[options.language].styles[0]))
    for name in options.clones:
        clone = Path(name).resolve() if Path(name).is_dir() else corpora.clone(name)
        with tempfile.TemporaryDirectory() as folder:
            measure(clone, Path(folder), options)


def measure(clone, folder, options):
    language = LANGUAGES[options.language]
    texts = sample_files(clone, language, options.seed)
    write_files(folder, texts)
    corpora.git(folder, "init", "-q")
    corpora.git(folder, "add", "-A", "-f")
    corpora.git(folder, "-c", "user.name=b", "-c", "user.email=b@example.com", "commit", "-qmStart")
    label = f"{options.language}, {clone.name}@{corpora.git(clone, 'rev-parse', 'HEAD')[:10]}"
    with whydb.open(folder) as memory:
        trial = Trial(memory, folder, texts, options.seed)
        trial.pin(language.pinned, options.pins)
        for style in language.styles:
            outcome = trial.reformatted(style)
            report(f"{label}, {style.name}", outcome, pins=len(trial.pinned))
        outcome = trial.changed()
        report(f"{label}, one token", outcome, missed=outcome.states["fresh"])


def report(label, outcome, **figures):
    flagged = sum(outcome.states[state] for state in STALE)
    unknown = outcome.states["unknown"]
    corpora.show(label, **figures, altered=outcome.tried, flagged=flagged, unknown=unknown)
    for line in outcome.wrong:
        print(f"    {line}")


main()

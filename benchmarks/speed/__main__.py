"""Run on a quiet machine. `rivals` installs the other tools into the work folder."""

import argparse
import compileall
from pathlib import Path

import whydb
from benchmarks.speed import growth, hub, lookups, pins, rivals, worktrees

PARTS = {
    "rivals": rivals.run,
    "lookups": lookups.run,
    "growth": growth.run,
    "hub": hub.run,
    "pins": pins.run,
    "worktrees": worktrees.run,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="|".join(PARTS), help="All, unless some are named.")
chosen = parser.parse_args().parts
compileall.compile_dir(Path(whydb.__file__).parent, quiet=1)  # As an installed package is.
for part in chosen or PARTS:
    PARTS[part]()

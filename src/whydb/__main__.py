"""The `whydb` command. A hook runs on every edit, so it does without the command line's imports."""

import gc
import sys

from whydb import startup
from whydb.deferred import load


def main() -> None:
    startup.prepare()
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & {*sys.argv}:
        load("whydb.hooks:run")("".join(sys.argv[2:3]))
    else:
        try:
            load("whydb.cli:main")()
        finally:
            gc.freeze()  # Else the interpreter sweeps every object once more as it ends.


if __name__ == "__main__":
    main()

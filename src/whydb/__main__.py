"""The `whydb` command. A hook runs on every edit, so it does without the command line's imports."""

import gc
import sys

from whydb.deferred import load, postpone

# pathlib and inspect import these for features that whydb does not use.
_SELDOM_USED = ("ipaddress", "linecache", "tokenize")


def main() -> None:
    gc.set_threshold(100_000)  # The usual 700 spends a tenth of a short run on collecting nothing.
    for module in _SELDOM_USED:
        postpone(module)
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & {*sys.argv}:
        load("whydb.hooks:run")("".join(sys.argv[2:3]))
    else:
        try:
            load("whydb.cli:main")()
        finally:
            gc.freeze()  # Else the interpreter sweeps every object once more as it ends.


if __name__ == "__main__":
    main()

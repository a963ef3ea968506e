"""The entry point of every worker: `python -I weft_worker COMMAND ARGS...`.

COMMAND names a module of this package, whose `main(args)` gives the exit status.
"""

import importlib
import os
import sys


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit("usage: weft_worker COMMAND [ARGS...]")
    # Python put this folder first, where its modules would hide the standard library's.
    sys.path[0] = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    return importlib.import_module(f"weft_worker.{sys.argv[1]}").main(sys.argv[2:])


if __name__ == "__main__":
    sys.exit(main())

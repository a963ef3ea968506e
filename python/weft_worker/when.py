"""`when EXPRESSION NAME=VALUE...`: evaluates a `when` of the settings, and prints True or False."""

import os
import re
import sys
from typing import Any

from spack.spec import Spec


def main(args: list[str]) -> int:
    names: dict[str, Any] = dict(fact.split("=", 1) for fact in args[1:])
    arch = Spec(names["arch_str"])
    names.update(arch=arch, architecture=arch, re=re, env=os.environ)
    try:
        print(bool(eval(args[0], names)))
    except Exception as fault:
        print(f"{type(fault).__name__}: {fault}", file=sys.stderr)
        return 1
    return 0

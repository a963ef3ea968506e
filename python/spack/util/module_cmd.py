"""Asks the site's Environment Modules or Lmod, for externals that are known by a module."""

from __future__ import annotations

import os

_CHANGES_ENVIRONMENT = {"load", "unload", "swap", "purge", "use", "unuse"}


def module(*args: str) -> str | None:
    """Runs ``module ARGS``. A command such as `load` changes os.environ; others return text."""
    import shlex
    import subprocess

    from spack.util.sourcing import environment_after

    words = [word for arg in args for word in arg.split()]
    script = shlex.join(["module", *words])
    if "MODULESHOME" in os.environ:  # `module` is a shell function, which this defines
        script = f'source "$MODULESHOME/init/bash"; {script}'
    if words[0] in _CHANGES_ENVIRONMENT:
        variables = environment_after(f"{script} >&2 &&", os.environ)
        os.environ.clear()
        os.environ.update(variables)
        return None
    shown = subprocess.run(
        ["/bin/bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
    )
    return shown.stdout.decode(errors="replace")


def get_path_args_from_module_line(line: str) -> list[str]:
    """The paths in a line of `module show`: Lua's ``f("NAME", "a:b")`` or Tcl's ``f NAME a:b``."""
    import re

    if "(" in line and ")" in line:
        values = [text for _, text in re.findall(r"""(["'])(.*?)\1""", line)][1:]
        if not values:
            raise ValueError(f"found no quoted path in the module line {line!r}")
    else:
        values = line.split()[2:]
    return values[0].split(":") if values else []


def load_module(name: str) -> None:
    """Loads a module into os.environ."""
    module("load", name)

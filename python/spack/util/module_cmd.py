"""Asks the site's Environment Modules or Lmod, for externals that are known by a module."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

from spack.util.environment import EnvironmentModifications, parse_environment, replace_environment

_CHANGES_ENVIRONMENT = {"load", "unload", "swap", "purge", "use", "unuse"}

# `module` is a shell function. Few shells export theirs, so it is defined again where that can be.
_DEFINE_MODULE = """
if [ -r "$MODULESHOME/init/bash" ]; then source "$MODULESHOME/init/bash" >&2
elif [ -x "$LMOD_CMD" ]; then module() { eval "$("$LMOD_CMD" bash "$@")"; }
elif [ -x "$MODULES_CMD" ]; then module() { eval "$("$MODULES_CMD" bash "$@")"; }
elif ! type module >/dev/null 2>&1; then
    echo "there is no module command here: MODULESHOME is not set" >&2; exit 127
fi
"""


class ModuleLoadError(Exception):
    def __init__(self, name: str, said: str) -> None:
        lines = filter(None, map(str.strip, said.splitlines()))
        super().__init__("\n  ".join([f"the module {name} does not load", *lines]))


def _run(words: list[str], env: Mapping[str, str]) -> tuple[dict[str, str], str]:
    """The environment after ``module WORDS``, and what that said."""
    import subprocess

    script = f'{_DEFINE_MODULE}module "$@" >&2; /usr/bin/env -0'
    done = subprocess.run(
        ["/bin/bash", "-c", script, "bash", *words],
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    return parse_environment(done.stdout) or dict(env), done.stderr.decode(errors="replace")


def module(*args: str) -> str | None:
    """Runs ``module ARGS``. A command such as `load` changes os.environ; others return text."""
    words = [word for arg in args for word in arg.split()]
    after, said = _run(words, os.environ)
    if words[0] not in _CHANGES_ENVIRONMENT:
        return said
    replace_environment(after)
    return None


def get_path_args_from_module_line(line: str) -> list[str]:
    """The paths in a line of `module show`: Lua's ``f("NAME", "a:b")`` or Tcl's ``f NAME a:b``."""
    if "(" in line and ")" in line:
        values = [text for _, text in re.findall(r"""(["'])(.*?)\1""", line)][1:]
        if not values:
            raise ValueError(f"found no quoted path in the module line {line!r}")
    else:
        values = line.split()[2:]
    return values[0].split(":") if values else []


def _loaded(env: Mapping[str, str]) -> list[str]:
    return env.get("LOADEDMODULES", "").split(":")


def _with_module(name: str, env: Mapping[str, str]) -> dict[str, str]:
    """Exit statuses differ between module systems, so the list of loaded modules decides."""

    def is_among(names: list[str]) -> bool:
        return any(f"{each}/".startswith(f"{name}/") for each in names)

    if is_among(_loaded(env)):  # a build's environment is cleaned of some of what it had set
        env, _ = _run(["unload", name], env)
    after, said = _run(["load", name], env)
    if _loaded(after) == _loaded(env) and not is_among(_loaded(after)):
        _, shown = _run(["show", name], env)
        lines = re.findall(r"^\s*conflict\b(.*)", shown, re.MULTILINE)
        if rivals := re.findall(r"""[^\s"',(){}]+""", " ".join(lines)):
            env, _ = _run(["unload", *rivals], env)
            after, said = _run(["load", name], env)
    # An alias loads a module of another name.
    if not is_among(_loaded(after)) and not {*_loaded(after)} - {*_loaded(env), ""}:
        raise ModuleLoadError(name, said)
    return after


def load_module(name: str) -> None:
    """Loads a module into os.environ, in place of any that it conflicts with."""
    replace_environment(_with_module(name, os.environ))


def changes_by_modules(names: list[str]) -> EnvironmentModifications:
    """What loading these does, whether or not they are loaded now."""
    from spack.util.sourcing import changes_between, without_bookkeeping

    after = before = _run(["unload", *reversed(names)], os.environ)[0]
    for name in names:
        after = _with_module(name, after)
    return changes_between(without_bookkeeping(before), without_bookkeeping(after))

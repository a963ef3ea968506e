"""Learns what a vendor's set-up script does to the environment, by running it."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Mapping

from spack.util.environment import EnvironmentModifications, parse_environment
from spack.util.executable import ProcessError
from spack.util.lang import dedupe

# The state of the shell and of module systems, which is no part of a package's environment.
_BOOKKEEPING = (
    r"SHLVL|_|(OLD)?PWD|PS[12]|ENV|BASH_FUNC_.*|LOADEDMODULES|_LMFILES_|_ModuleTable.*"
    r"|MODULE(PATH|RCFILE|SHOME|S_.*)|__MODULES_.*|\w*_mod(quar|share)|_*LMOD_.*"
)


def without_bookkeeping(env: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in env.items() if not re.fullmatch(_BOOKKEEPING, name)}


def environment_after(
    script: str, env: Mapping[str, str], shell: Iterable[str] = ("/bin/bash", "-c")
) -> dict[str, str]:
    """The variables that ``script`` leaves exported. It must end with `&&` or the like."""
    result = subprocess.run(
        [*shell, f"{script} /usr/bin/env -0"], env=env, capture_output=True, check=False
    )
    if result.returncode != 0:
        raise ProcessError(
            f"`{script}` exited with status {result.returncode}",
            result.stderr.decode(errors="replace"),
        )
    return parse_environment(result.stdout)


def changes_by(
    filename: str,
    *arguments: str,
    exclude: Iterable[str] = (),
    include: Iterable[str] = (),
    clean: bool = False,
    env: Mapping[str, str] | None = None,
    shell: str = "/bin/bash",
    shell_options: str = "-c",
    source_command: str = "source",
    suppress_output: str = ">&2",
    concatenate_on_success: str = "&&",
) -> EnvironmentModifications:
    """The changes made by sourcing a file.

    Variables that match a pattern in ``exclude`` are left out, unless they match one in
    ``include``. ``clean`` drops repeated entries from lists of paths.
    """
    if not os.path.isfile(filename):
        raise RuntimeError(f"cannot source {filename}: there is no such file")
    unwanted, wanted = re.compile("|".join([_BOOKKEEPING, *exclude])), re.compile("|".join(include))

    def after_sourcing(file: str, *words: str) -> dict[str, str]:
        # The arguments are shell text: recipes pass several, or a quoted one, in one string.
        script = [
            source_command,
            shlex.quote(file),
            *words,
            suppress_output,
            concatenate_on_success,
        ]
        variables = environment_after(
            " ".join(script), os.environ if env is None else env, [shell, *shell_options.split()]
        )
        return {
            name: value
            for name, value in variables.items()
            if wanted.fullmatch(name) or not unwanted.fullmatch(name)
        }

    # Sourcing nothing shows what the shell itself changes.
    before = after_sourcing(os.devnull)
    return changes_between(before, after_sourcing(os.path.abspath(filename), *arguments), clean)


def changes_between(
    before: Mapping[str, str], after: Mapping[str, str], clean: bool = False
) -> EnvironmentModifications:
    """Changes that turn one environment into the other.

    Lists are extended rather than set, so that the changes also suit a user whose lists differ.
    """
    changes = EnvironmentModifications()
    for name in sorted({*before, *after}):
        old, new = before.get(name, ""), after.get(name)
        if new is None:
            changes.unset(name)
        elif name not in before or old != new:
            separator = next((mark for mark in ":;" if mark in old + new), None)
            if "://" in new or not (separator or ("PATH" in name and new and not old)):
                changes.set(name, new)
            else:
                _edit_list(changes, name, old, new, separator or os.pathsep, clean)
    return changes


def _edit_list(
    changes: EnvironmentModifications, name: str, old: str, new: str, separator: str, clean: bool
) -> None:
    def entries(text: str) -> list[str]:
        items = filter(None, text.split(separator))
        return list(dedupe(items) if clean else items)

    had, has = entries(old), entries(new)
    kept = [item for item in had if item in has]
    start = next((i for i in range(len(has)) if kept and has[i : i + len(kept)] == kept), None)
    # With the old entries gone or shuffled, the whole new list goes in front.
    front, back = (has, []) if start is None else (has[:start], has[start + len(kept) :])
    for item in had:
        if item not in has:
            changes.remove_path(name, item, separator)
    for item in reversed(front):
        changes.prepend_path(name, item, separator)
    for item in back:
        changes.append_path(name, item, separator)

"""Keeps programs that do not join make's jobserver within weft's `-j`.

A recipe gives such a program a number of jobs before anyone knows how many slots will be free. So
when a command carries that number, slots are reserved from weft for as long as it runs, and the
number is lowered to match.
"""

from __future__ import annotations

import contextlib
import os
import re
import select
import threading
from collections.abc import Iterator
from typing import Any

from spack import settings
from spack.util import tty

# Each ends where the number begins.
_OPTION = r"(?:^|[\s=])(?:-j ?|--(?:jobs|parallel|make-jobs)[= ])"
_VARIABLE = r"^\w*(?:JOBS|PARALLEL|PROCS|CONCURRENCY|CORES)\w*="

_MAKES = ("make", "gmake")
_NINJAS = ("ninja", "ninja-build")
_JOINERS = ("cargo",)  # whose -j is only a ceiling

_channel: int | None = None  # to weft, in a build
_one_at_a_time = threading.Lock()
_inherited: dict[str, str] = {}
_ninja: Any = None
_has_reserved = False


def connect(channel: int) -> None:
    global _channel
    _channel = channel
    _inherited.update(os.environ)


def note_tools(nodes: list[Any]) -> None:
    """`nodes` are the specs whose programs the build can run."""
    global _ninja
    _ninja = next((spec for spec in nodes if spec.name == "ninja"), _ninja)


def _ninja_reads_fifo() -> bool:
    return _ninja is not None and _ninja.satisfies("@1.13:")


def has_ninja_that_cannot_join() -> bool:
    return _ninja is not None and not _ninja.satisfies("@kitware,1.13:")


def _offer_fifo(env: dict[str, str]) -> None:
    """Ninja joins only a jobserver that has a path, and a make before 4.4 stops if it is given one.

    But a pipe has a path in /proc. Ninja reads the last option, and make none after `--`.
    """
    if pipe := re.fullmatch(r"-j\d+ --jobserver-auth=(\d+),\d+", env.get("MAKEFLAGS", "")):
        env["MAKEFLAGS"] += f" -- --jobserver-auth=fifo:/proc/{os.getpid()}/fd/{pipe[1]}"


class _Command:
    """The places where a command says how many jobs to run."""

    def __init__(self, argv: list[str], env: dict[str, str]) -> None:
        self.argv, self.env = argv, env
        self.program = os.path.basename(argv[0])
        self.counts: list[int] = []
        # Elsewhere, any other number may well mean something else.
        number = r"\d+" if self.program in _MAKES + _NINJAS else settings.jobs
        option = f"{_OPTION}|^-p " if self.program == "go" else _OPTION
        self._pattern = re.compile(rf"({option}|{_VARIABLE})({number})(?=\s|$)")

    def limit_to(self, most: int) -> None:
        def lower(match: re.Match[str]) -> str:
            self.counts.append(int(match[2]))
            return f"{match[1]}{min(int(match[2]), most)}"

        def lowered(context: str, text: str) -> str:
            return self._pattern.sub(lower, context + text)[len(context) :]

        for i, (before, word) in enumerate(zip(self.argv, self.argv[1:]), start=1):
            is_value = word.isdigit() and re.fullmatch(r"--?[a-z-]+", before)
            self.argv[i] = lowered(f"{before} " if is_value else "", word)
        for name, value in self.env.items():
            if value != _inherited.get(name) and "--jobserver" not in value:
                self.env[name] = lowered(f"{name}=", value)

    def has_option(self) -> bool:
        return any(re.match(r"-j|--(jobs|parallel)\b", word) for word in self.argv[1:])

    def spell_out_ninjas_default(self) -> None:
        """Left to itself, a Ninja that has not joined runs a job for every CPU of the host."""
        cannot_join = has_ninja_that_cannot_join()
        words = self.argv[1:]
        if self.has_option() or {"-t", "--version"} & set(words):
            return
        if self.program in _NINJAS and (cannot_join or _ninja is None):
            self.argv.insert(1, f"-j{settings.jobs}")
        elif cannot_join and self.program == "meson" and words[:1] == ["compile"]:
            self.argv.insert(2, f"-j{settings.jobs}")
        elif cannot_join and ("--build" in words or {"pip", "install"} <= {self.program, *words}):
            self.env.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(settings.jobs))


def _reserve(channel: int, most: int, is_brief: bool) -> int:
    # The number cannot be raised later, so a long build that began on one slot would stay there.
    least = 1 if is_brief else min(most, (settings.jobs + 1) // 2)
    os.write(channel, b"reserve %d %d" % (least, most))
    if not select.select([channel], [], [], 1)[0]:
        tty.msg(f"Waiting for {least} job slots")
    granted = int(os.read(channel, 64))
    if granted < most:
        tty.msg(f"Running it with {granted} of {most} jobs, as other builds have the rest")
    return granted


@contextlib.contextmanager
def reserved_for(argv: list[str], env: dict[str, str]) -> Iterator[None]:
    """Holds the slots that a command needs, and changes `argv` and `env` to fit them."""
    global _has_reserved
    if _channel is None or os.path.basename(argv[0]) in _JOINERS:
        yield
        return
    command = _Command(argv, env)
    if command.program not in _MAKES and _ninja_reads_fifo():
        _offer_fifo(env)
    command.spell_out_ninjas_default()
    command.limit_to(settings.jobs)
    most = min(max(command.counts, default=1), settings.jobs)
    if most <= 1:
        yield
        return

    with _one_at_a_time:
        # An `install` that follows a build has little left to do.
        granted = _reserve(_channel, most, is_brief=_has_reserved and "install" in argv)
        _has_reserved = True
        try:
            command.limit_to(granted)
            if command.program in _MAKES and not command.has_option():
                argv.insert(1, f"-j{granted}")  # the jobserver has just lost those slots
            yield
        finally:
            os.write(_channel, b"release")

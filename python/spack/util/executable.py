"""Programs as functions: ``make("install")``. No shell is involved."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, Union

from spack import slots
from spack.error import SpackError
from spack.util import tty
from spack.util.environment import EnvironmentModifications
from spack.util.filesystem import is_exe

Environment = Union[Mapping[str, str], EnvironmentModifications, None]


class ProcessError(SpackError):
    """A program could not be started, or failed."""


class ProcessTimeoutError(ProcessError):
    """A program outlasted its time limit."""


class CommandNotFoundError(SpackError):
    """A required program is not on the search path."""


def _is_captured(stream: object) -> bool:
    return stream is str or stream is str.split


class Executable:
    """A program, with any arguments and environment that each call should get."""

    #: Whether each command line is printed before it runs. A build turns this on, for its log.
    echo = False

    def __init__(self, name: str | os.PathLike[str]) -> None:
        self.exe = [str(os.fspath(name))]
        self.returncode = 1  # of the last call
        self.ignore_quotes = False
        self._default_env: dict[str, str] = {}
        self._default_envmod = EnvironmentModifications()

    @property
    def command(self) -> str:
        return " ".join(self.exe)

    @property
    def path(self) -> str:
        return self.exe[0]

    @property
    def name(self) -> str:
        return os.path.basename(self.path)

    def add_default_arg(self, *args: str) -> None:
        self.exe += args

    def add_default_env(self, key: str, value: str) -> None:
        self._default_env[key] = value

    def add_default_envmod(self, envmod: EnvironmentModifications) -> None:
        self._default_envmod.extend(envmod)

    def copy(self) -> Executable:
        twin = Executable(self.path)
        twin.exe = list(self.exe)
        twin._default_env = dict(self._default_env)
        twin._default_envmod = EnvironmentModifications(self._default_envmod)
        return twin

    def with_default_args(self, *args: str) -> Executable:
        twin = self.copy()
        twin.add_default_arg(*args)
        return twin

    def __call__(
        self,
        *args: Any,
        fail_on_error: bool = True,
        ignore_errors: int | Iterable[int] = (),
        ignore_quotes: bool | None = None,
        timeout: float | None = None,
        env: Environment = None,
        extra_env: Environment = None,
        input: Any = None,
        output: Any = None,
        error: Any = None,
        _dump_env: dict[str, str] | None = None,
    ) -> Any:
        """Runs the program, and returns what was captured or None.

        ``input``, ``output`` and ``error`` are open files or file names. The last two may also be
        ``str``, to capture, or ``str.split``, to capture and show. ``env`` replaces this process's
        environment and ``extra_env`` adds to it. ``ignore_errors`` lists harmless exit statuses.
        """
        import shlex

        if _is_captured(input):
            raise ValueError("`input` must be a file or a file name")
        argv = [os.fsdecode(arg) for arg in (*self.exe, *args)]
        line = shlex.join(argv)
        if not (self.ignore_quotes if ignore_quotes is None else ignore_quotes):
            _warn_of_quotes(argv[len(self.exe) :])
        (tty.msg if self.echo else tty.debug)(line)

        variables = self._environment(env, extra_env)
        if _dump_env is not None:
            _dump_env.clear()
            _dump_env.update(variables)

        try:
            with slots.reserved_for(argv, variables):
                status, captured = _run(argv, variables, timeout, input, output, error)
        except _CannotStart as reason:
            raise ProcessError(f"cannot run {self.path}: {reason}", line) from None

        details = f"{line}\n{captured}" if captured else line
        if status is None:
            if fail_on_error:
                raise ProcessTimeoutError(f"{self.name} did not end within {timeout} s", details)
            return captured
        self.returncode = status
        harmless = [ignore_errors] if isinstance(ignore_errors, int) else ignore_errors
        if status != 0 and fail_on_error and status not in harmless:
            how = (
                f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            )
            raise ProcessError(f"{self.name} {how}", details)
        return captured

    def _environment(self, env: Environment, extra_env: Environment) -> dict[str, str]:
        variables = dict(os.environ) if env is None else {}
        layers: list[Environment] = [self._default_envmod, self._default_env, env, extra_env]
        for layer in layers:
            if isinstance(layer, EnvironmentModifications):
                layer.apply_modifications(variables)
            elif layer:
                variables.update(layer)
        return variables

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Executable) and self.exe == other.exe

    def __hash__(self) -> int:
        return hash(tuple(self.exe))

    def __repr__(self) -> str:
        return f"<exe: {self.exe}>"

    def __str__(self) -> str:
        return self.command


class _CannotStart(Exception):
    """Tells a missing program from a missing input file, which is an OSError too."""


def _run(
    argv: list[str], env: dict[str, str], timeout: float | None, input: Any, output: Any, error: Any
) -> tuple[int | None, str | None]:
    """The exit status, None after a timeout, and the captured text if any was asked for."""
    import subprocess

    with contextlib.ExitStack() as opened:

        def connect(stream: Any, mode: str) -> Any:
            if isinstance(stream, (str, os.PathLike)):
                return opened.enter_context(open(stream, mode))
            return subprocess.PIPE if _is_captured(stream) else stream

        stdin, stdout = connect(input, "rb"), connect(output, "wb")
        # One file opened twice would have each stream overwrite the other.
        same_file = isinstance(error, str) and error == output
        stderr = stdout if same_file else connect(error, "wb")
        sys.stdout.flush()
        sys.stderr.flush()
        try:
            # Descriptors stay open because make's jobserver is a pair of them.
            child = subprocess.Popen(
                argv, env=env, stdin=stdin, stdout=stdout, stderr=stderr, close_fds=False
            )
        except OSError as reason:
            raise _CannotStart(reason.strerror) from None
        try:
            printed = child.communicate(timeout=timeout)
            status = child.returncode
        except subprocess.TimeoutExpired as expired:
            # Its own children may hold the pipes open, so they are not read to their end.
            printed, status = (expired.stdout or b"", expired.stderr or b""), None
            child.kill()
            child.wait()
            for pipe in filter(None, (child.stdout, child.stderr)):
                pipe.close()

    texts = []
    for wish, raw, ours in zip((output, error), printed, (sys.stdout, sys.stderr)):
        if _is_captured(wish):
            texts.append(raw.decode(errors="replace"))
            if wish is str.split:
                ours.write(texts[-1])
    return status, "".join(texts) if texts else None


def _warn_of_quotes(args: list[str]) -> None:
    quoted = [arg for arg in args if len(arg) > 1 and arg[0] == arg[-1] and arg[0] in "'\""]
    if quoted:
        tty.warn(
            "no shell runs this command, so the program will see these quotes:",
            *quoted,
            "remove them, or pass ignore_quotes=True",
        )


def which_string(
    *args: str, path: str | Iterable[str] | None = None, required: bool = False
) -> str | None:
    """The path of the first of the named programs that is in ``path``, by default $PATH."""
    if path is None:
        path = os.environ.get("PATH", "")
    folders = path.split(os.pathsep) if isinstance(path, str) else [str(p) for p in path]
    for name in args:
        here = [os.getcwd()] if name.startswith(".") else []
        for folder in here + folders:
            candidate = os.path.join(folder, name.removeprefix("./"))
            if is_exe(candidate):
                return candidate
    if required:
        raise CommandNotFoundError(f"cannot find {' or '.join(args)} in {os.pathsep.join(folders)}")
    return None


def which(
    *args: str, path: str | Iterable[str] | None = None, required: bool = False
) -> Executable | None:
    """As `which_string`, but ready to call."""
    found = which_string(*args, path=path, required=required)
    return Executable(found) if found else None

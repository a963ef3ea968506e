"""The stand-ins: prefixes that hold whatever is looked for, and programs that are never run."""

from __future__ import annotations

import contextlib
import io
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

_FOLDERS = ("bin", "include", "lib/pkgconfig", "share/aclocal")
_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_LEAVES_THE_PROCESS = ("os.system", "os.exec", "os.posix_spawn", "subprocess.Popen", "socket.")
# Of each audited call, the arguments that name what it changes.
_CHANGES: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir", "os.chmod", "os.chown"), (0,)),
    **dict.fromkeys(("os.utime", "os.truncate", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.link", "os.rename"), (0, 1)),
    "os.symlink": (1,),
}

# What a program prints, by its command line. The first match counts; PREFIX is the program's.
_OUTPUTS = {
    r"python.* -c .*json": "{}",
    r"python.*sysconfig": "PREFIX/lib/python3/site-packages\n",
    r"env -0$": "",
    r"": "1.0.0\n",
}


class Refused(OSError):
    """A recipe reached out of its folder."""


def furnish(prefix: Path, name: str) -> None:
    for folder in _FOLDERS:
        (prefix / folder).mkdir(parents=True, exist_ok=True)
    (prefix / "bin" / name).touch(0o755)


def _example_of(pattern: str) -> str:
    return re.sub(r"\[(.)[^]]*\]", r"\1", pattern).replace("*", "x").replace("?", "-")


class _Program(contextlib.nullcontext):
    """In place of a Popen: it has ended well, and printed what `_OUTPUTS` says."""

    returncode = 0

    def __init__(self, args: Any, stdout: Any = None, stderr: Any = None, **_: Any) -> None:
        super().__init__(self)
        self.args = args
        line = args if isinstance(args, str) else " ".join(map(os.fspath, args))
        text = next(out for key, out in _OUTPUTS.items() if re.search(key, line, re.S))
        text = text.replace("PREFIX", line.partition("/bin/")[0])
        self.stdout = io.BytesIO(text.encode()) if stdout == subprocess.PIPE else None
        self.stderr = io.BytesIO() if stderr == subprocess.PIPE else None

    def communicate(self, *_: Any, **__: Any) -> tuple[Any, ...]:
        return tuple(pipe and pipe.read() for pipe in (self.stdout, self.stderr))

    def wait(self, *_: Any, **__: Any) -> int:
        return 0

    poll = wait


class World:
    """Takes this process over for good. `misled` are the functions that read something invented."""

    def __init__(self, folder: Path) -> None:
        self._inside = f"{folder}/"
        self._is_inventing = False
        self.misled: set[CodeType] = set()
        self._made: list[str] = []

    def _holds(self, path: Any) -> bool:
        return not isinstance(path, int) and f"{os.path.abspath(path)}/".startswith(self._inside)

    def _mislead(self) -> None:
        frame: FrameType | None = sys._getframe()
        while frame:
            self.misled.add(frame.f_code)
            frame = frame.f_back

    def wrap_searches(self, api: Any) -> None:
        """Before any recipe is imported: a search of the folder that finds nothing invents."""
        find, find_first, which_string = api.find, api.find_first, api.which_string

        def inventive_find(root: Any, files: Any, *args: Any, **kwargs: Any) -> Any:
            found = find(root, files, *args, **kwargs)
            if found or isinstance(root, list) or not self._holds(root):
                return found
            patterns = [files] if isinstance(files, str) else files
            # `find_headers` asks for each extension.
            wanted = [p for p in patterns if p.endswith(".h")] or patterns
            return [os.path.join(root, _example_of(pattern)) for pattern in wanted]

        def inventive_which(*names: str, **options: Any) -> Any:
            which_string(*names, **{**options, "required": False})
            # Whatever this host has installed makes no difference.
            path = options.get("path") or f"{self._inside}bin"
            return os.path.join(path if isinstance(path, str) else path[0], names[0])

        def inventive_first(root: Any, files: Any, **options: Any) -> Any:
            return find_first(root, files, **options) or next(iter(api.find(root, files)), None)

        pairs = (
            (find, inventive_find),
            (find_first, inventive_first),
            (which_string, inventive_which),
        )
        for real, stand_in in pairs:
            for module in (api, sys.modules[real.__module__]):
                setattr(module, real.__name__, stand_in)
        api.is_exe = self._agreeing(api.is_exe)
        for name in ("exists", "isfile", "isdir"):
            setattr(os.path, name, self._agreeing(getattr(os.path, name)))

    def _agreeing(self, test: Callable[[Any], bool]) -> Callable[[Any], bool]:
        """Tells a recipe that each prefix has the file."""

        def agree(path: Any) -> bool:
            from_recipe = sys._getframe(1).f_globals["__name__"].startswith("spack_repo.")
            is_due = from_recipe or str(path).endswith(".sh")  # which the API would source
            return test(path) or (is_due and str(path).startswith(f"{self._inside}store/"))

        return agree

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        world = self

        class Program(_Program):
            def __init__(self, *args: Any, **options: Any) -> None:
                world._mislead()
                super().__init__(*args, **options)

        subprocess.Popen = Program  # type: ignore[misc, assignment]
        sys.addaudithook(self._audit)
        try:
            yield
        finally:
            for path in reversed(self._made):  # so that no trial depends on an earlier one
                with contextlib.suppress(OSError):
                    (os.rmdir if os.path.isdir(path) else os.remove)(path)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if self._is_inventing:
            return
        if event.startswith(_LEAVES_THE_PROCESS) and event != "socket.gethostname":
            raise Refused(f"a stand-in does not do {event}")
        changed = (0,) if event == "open" and args[2] & _WRITES else _CHANGES.get(event, ())
        for path in (args[index] for index in changed):
            if not (
                isinstance(path, int) or path == os.devnull or self._holds(os.path.realpath(path))
            ):
                raise Refused(f"{path} is outside the stand-ins")
        if event in ("open", "os.listdir", "os.chdir") and args[0] and self._holds(args[0]):
            path = os.path.abspath(args[0])
            if event == "os.listdir":
                self._mislead()
            if event == "open" and args[2] & os.O_CREAT:
                self._supply(os.path.dirname(path), is_file=False)
            else:
                self._supply(path, is_file=event == "open")

    def _supply(self, path: str, is_file: bool) -> None:
        """A file or folder is there, and empty, just before it is opened."""
        if os.path.lexists(path) or "/.spack-db" in path:
            return
        self._supply(os.path.dirname(path), is_file=False)
        self._mislead()
        self._made.append(path)
        self._is_inventing = True
        try:
            Path(path).touch() if is_file else os.mkdir(path)
        finally:
            self._is_inventing = False

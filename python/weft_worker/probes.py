"""Notes all that each recipe module is made from, so that weft can tell when to index it again.

That is its source, the modules it imports, and whatever it asks of the host while it is imported.
Only the question is noted, as (kind, key): weft reads the answer itself, now and on later runs.
A file also gets its stamp here, before it is read, so that an edit in between cannot be missed.
"""

from __future__ import annotations

import builtins
import functools
import importlib
import importlib.util
import itertools
import os
import platform
import shutil
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from types import FrameType, ModuleType
from typing import Any

import spack.repo
import spack.target
import spack.util.executable

#: A kind, a key, and a stamp if the kind is "file".
Input = tuple[str, str, str]

_stat = os.stat
_API = os.path.dirname(os.path.dirname(__file__))
_SECOND = 10**9
_AUDITED = frozenset(("open", "os.listdir", "os.scandir", "subprocess.Popen", "os.system"))
_BYSTANDERS = ("importlib._", "_frozen_importlib", "platform")
#: These differ between the nodes of a cluster. The kind of CPU is in the index's file name.
_ABOUT_THE_HOST = {
    os: ("uname", "cpu_count"),
    platform: ("node", "release", "version", "platform", "libc_ver"),
    spack.target: ("host_os", "host_target"),
}


def stamp(path: str) -> str:
    """Must agree with `observe` in src/recipe/inputs.cpp."""
    try:
        status = _stat(path)
    except (OSError, ValueError):
        return ""
    # Where times are whole seconds, as on Lustre, a second edit could leave the stamp as it is.
    age = time.time_ns() - status.st_ctime_ns
    if status.st_ctime_ns % _SECOND == 0 and 0 <= age < _SECOND:
        time.sleep(1 - age / _SECOND)
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _callers() -> Iterator[str]:
    """The modules on the stack, innermost first."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        name = frame.f_globals.get("__name__", "")
        if name != __name__:
            yield name
        frame = frame.f_back


class Recorder(spack.repo.Observer):
    def __init__(self, namespace: str) -> None:
        self._namespace = namespace
        self._inputs: dict[str, set[Input]] = defaultdict(set)
        self._imports: dict[str, set[str]] = defaultdict(set)
        self._recipe = ""
        self._muted = False
        self._api_seen: set[str] = set()

    def begin(self, module: str) -> None:
        self._recipe = module

    def inputs(self) -> set[Input]:
        """Those of the present recipe and of all that it imports."""
        found: set[Input] = set()
        seen = {"", "spack", "spack_repo"}
        waiting = [self._recipe]
        while waiting:
            module = waiting.pop()
            if module not in seen:
                seen.add(module)
                found.update(self._inputs.get(module, ()))
                waiting += self._imports.get(module, ())
                waiting.append(module.rpartition(".")[0])
        return found

    def new_api_inputs(self) -> list[Input]:
        """The files of weft's own that were loaded since the last call."""
        found = []
        for name in reversed(sys.modules):
            if name in self._api_seen:
                break
            self._api_seen.add(name)
            file = getattr(sys.modules[name], "__file__", None) or ""
            if file.startswith(f"{_API}/") and not spack.repo.is_repository_module(name):
                found.append(("file", file, stamp(file)))
        return found

    def read(self, path: str, module: str | None) -> bytes | None:
        self._inputs[module or self._recipe].add(("file", path, stamp(path)))
        return self._quietly(super().read, path, module)

    def is_folder(self, path: str, module: str) -> bool:
        self._inputs[module].add(("path", path, ""))
        return self._quietly(super().is_folder, path, module)

    def resolved(self, namespace: str, module: str) -> None:
        if namespace != self._namespace:
            self._inputs[module].add(("repository", namespace, ""))

    def install(self) -> None:
        """Starts to watch. Call it before `spack.package` is imported, which copies names."""
        spack.repo.observer = self
        self._watch_imports()
        for name in ("stat", "lstat", "access", "readlink"):
            self._watch(os, name, lambda path, *_, **__: self._note_path("path", path))
        self._watch(type(os.environ), "__getitem__", lambda _, key: self._note_variable(key))
        self._watch(shutil, "which", lambda cmd, mode=0, path=None: self._note_search([cmd], path))
        self._watch(
            spack.util.executable,
            "which_string",
            lambda *names, path=None, **_: self._note_search(names, path),
        )
        for module, names in _ABOUT_THE_HOST.items():
            for name in names:
                self._watch(module, name, lambda *_, **__: self._note("host", ""))
        sys.addaudithook(self._audit)

    def _quietly(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        muted, self._muted = self._muted, True
        try:
            return function(*args, **kwargs)
        finally:
            self._muted = muted

    def _watch(self, owner: Any, name: str, note: Callable[..., None]) -> None:
        original = getattr(owner, name)

        def watched(*args: Any, **kwargs: Any) -> Any:
            if self._muted:
                return original(*args, **kwargs)
            self._quietly(note, *args, **kwargs)
            return self._quietly(original, *args, **kwargs)

        # Older pathlib keeps os.stat in a class, where a plain function would become a method.
        setattr(owner, name, watched if isinstance(owner, type) else functools.partial(watched))

    def _watch_imports(self) -> None:
        # The finder hears of a module only the first time; these hear of every import.
        plain_import, import_module = builtins.__import__, importlib.import_module

        def by_statement(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> ModuleType:
            if globals and (level or spack.repo.is_repository_module(name)):
                target = importlib.util.resolve_name("." * level + name, globals.get("__package__"))
                imported = self._imports[globals.get("__name__", "")]
                imported.update([target], (f"{target}.{item}" for item in fromlist or ()))
            return plain_import(name, globals, locals, fromlist, level)

        def by_call(name: str, package: str | None = None) -> ModuleType:
            target = importlib.util.resolve_name(name, package)
            for module in (self._recipe, next(_callers())):
                self._imports[module].add(target)
            return import_module(name, package)

        builtins.__import__ = by_statement
        importlib.import_module = by_call

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in _AUDITED or self._muted:
            return
        if event in ("subprocess.Popen", "os.system"):
            self._quietly(self._note_run, args[0] if event == "subprocess.Popen" else None)
        elif event != "open" or args[2] & os.O_ACCMODE == os.O_RDONLY:
            self._quietly(self._note_path, "file", args[0])

    def _note(self, kind: str, key: str) -> None:
        """Charges the recipe, and also each helper module on the way, which may keep the answer."""
        # What the import system and `platform` do for themselves is no question of the recipe's.
        callers = itertools.takewhile(lambda m: not m.startswith(_BYSTANDERS), _callers())
        askers = list(filter(spack.repo.is_repository_module, callers))
        if askers:
            noted = (kind, key, stamp(key) if kind == "file" else "")
            for module in (*askers, self._recipe):
                self._inputs[module].add(noted)

    def _note_path(self, kind: str, path: Any) -> None:
        if isinstance(path, (str, bytes, os.PathLike)):
            self._note(kind, os.path.abspath(os.fsdecode(path)))

    def _note_variable(self, name: str) -> None:
        # Running a program copies the whole environment, which says nothing of what it reads.
        asker = next(m for m in _callers() if m not in ("os", "collections.abc", "posixpath"))
        if spack.repo.is_repository_module(asker):
            self._note("variable", name)

    def _note_search(self, names: Any, path: Any) -> None:
        folders = path.split(os.pathsep) if isinstance(path, str) else path
        for name in map(str, names):
            if folders is None and os.sep not in name:
                self._note("program", name)
            for folder in folders or ([""] if os.sep in name else []):
                self._note_path("path", os.path.join(folder, name))

    def _note_run(self, program: Any) -> None:
        # What a program says may differ from one node of a cluster to the next.
        self._note("host", "")
        if program is not None:
            self._note_search([os.fsdecode(program)], None)
            self._note_path("file", shutil.which(program))

"""Parts of Spack and of the libraries that it bundled, which were no API but which recipes used.

`imports` says under which module each was found. What reaches into Spack's own state, such as its
database or its settings, is not here: a recipe that imports it loads, and fails where it uses it.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from spack.class_body import ClassBodyMeta
from spack.compilers import microarchitecture_flags_from_target
from spack.eras.specs import COMPILERS
from spack.error import CompilerError, SpackError
from spack.platforms import Platform
from spack.target import Target, host_target, target_named, target_names
from spack.util import tty
from spack.util.executable import Executable
from spack.util.filesystem import has_shebang, is_exe, mkdirp
from spack.variant_definition import ConditionalValues, DisjointSets

__all__: list[str] = []

SPACK_NO_PARALLEL_MAKE = "SPACK_NO_PARALLEL_MAKE"
dso_suffix, stat_suffix = "so", "a"

ConflictsInSpecError = UnsupportedCompilerError = SpackError
UnsupportedCompilerFlag = CompilerError
DisjointSetsOfValues = DisjointSets
ConditionalVariantValues = _ConditionalVariantValues = ConditionalValues
PhaseCallbacksMeta = ClassBodyMeta

#: What `self.compiler.link_paths` were relative to. They are absolute now.
build_env_path = os.sep

mkpath = mkdirp
send_warning_to_tty = tty.warn


class _Platform(Platform):
    def target(self, name: str) -> Target:
        return target_named(name) if name in target_names() else host_target()


host = platform = _Platform


def supported_compilers() -> list[str]:
    return sorted(COMPILERS)


def get_compiler_version_output(path: str, argument: str = "", ignore_errors: Any = ()) -> str:
    arguments = [argument] if argument else []
    return str(Executable(path)(*arguments, output=str, error=str, ignore_errors=ignore_errors))


def optimization_flags(compiler: Any, target: Any) -> str:
    return microarchitecture_flags_from_target(target, compiler.spec)


def slingshot_network() -> bool:
    return os.path.exists("/opt/cray/pe") and any(
        os.path.exists(f"{root}/lib64/libcxi.so") for root in ("", "/usr")
    )


def macos_sdk_path() -> None:
    """There is none on Linux."""


def env_flag(name: str) -> bool:
    return os.environ.get(name, "").lower() in ("1", "true")


def get_path(name: str) -> list[str]:
    value = os.environ.get(name, "").strip()
    return value.split(os.pathsep) if value else []


def path_set(name: str, folders: Iterable[Any]) -> None:
    os.environ[name] = os.pathsep.join(map(str, folders))


def get_filetype(path: str) -> str:
    return str(Executable("file")("-b", "-h", path, output=str, extra_env={"LC_ALL": "C"})).strip()


def is_nonsymlink_exe_with_shebang(path: str) -> bool:
    return not os.path.islink(path) and is_exe(path) and has_shebang(path)


def match_predicate(*tests: Any) -> Callable[[str], bool]:
    """Each test is a pattern, a list of patterns or a function."""

    def passes(test: Any, text: str) -> bool:
        if isinstance(test, (list, tuple)):
            return any(passes(each, text) for each in test)
        return bool(re.search(test, text) if isinstance(test, str) else test(text))

    return lambda text: passes(tests, text)


# six
string_types = (str,)


def iteritems(mapping: Mapping[Any, Any]) -> Any:
    return iter(mapping.items())


def __getattr__(name: str) -> Any:
    if name in ("TARGETS", "targets"):  # archspec's
        return {each: target_named(each) for each in target_names()}
    raise AttributeError(name)

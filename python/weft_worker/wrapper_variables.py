"""The variables from which the compiler wrapper learns what to add to each command."""

from __future__ import annotations

import contextlib
import os
from typing import Any

from spack import settings
from spack.compilers import CompilerPropertyDetector, compiler_spec
from spack.error import NoHeadersError, NoLibrariesError
from spack.roles import dependents_first
from spack.util.environment import (
    SYSTEM_DIR_CASE_ENTRY,
    EnvironmentModifications,
    filter_system_paths,
    is_system_path,
)

_FLAG_KINDS = ("cflags", "cxxflags", "fflags", "cppflags", "ldflags", "ldlibs")

# A new compiler's new warnings should not stop an old release from building.
_WERROR_KEPT = {"none": "", "specific": "-Werror-*|-Werror=*", "all": "-Werror*"}
_WERROR_REPLACED = "-Werror-|-Wno-error= -Werror|-Wno-error"


def _route_flags(pkg: Any, env: EnvironmentModifications) -> None:
    for_build_system = {}
    for kind in _FLAG_KINDS:
        given = [str(flag) for flag in pkg.spec.compiler_flags.get(kind, ())]
        injected, exported, passed = pkg.flag_handler(kind, given)
        for variable, flags in ((f"SPACK_{kind.upper()}", injected), (kind.upper(), exported)):
            if flags:
                env.set(variable, " ".join(flags))
        for_build_system[kind] = list(passed or ())
    pkg.flags_to_build_system_args(for_build_system)


def _library_folders(root: Any, dep: Any) -> list[str]:
    folders = []
    with contextlib.suppress(NoLibrariesError):
        folders += root[dep.name].libs.directories
    return [*folders, *filter(os.path.isdir, (dep.prefix.lib, dep.prefix.lib64))]


def _search_folders(pkg: Any) -> dict[str, list[str]]:
    root = pkg.spec
    linked = dependents_first([root], lambda _: ("link",))[1:]
    # Of two runtimes, the newer serves both.
    newest = {dep.name: dep for dep in sorted(linked, key=lambda dep: dep.version)}
    at_run_time = newest.values() if pkg.transitive_rpaths else root.dependencies(deptype="link")
    on_run_path = set(map(id, at_run_time))
    # The deepest first, as Spack has it, and the store's before the externals'.
    linked.reverse()
    linked.sort(key=lambda dep: dep.external)

    folders = {"INCLUDE": [], "LINK": [], "RPATH": [root.prefix.lib, root.prefix.lib64]}
    for dep in linked:
        if is_system_path(dep.prefix):
            continue
        libraries = _library_folders(root, dep)
        folders["LINK"] += libraries
        if id(dep) in on_run_path:
            folders["RPATH"] += libraries
        with contextlib.suppress(NoHeadersError):
            folders["INCLUDE"] += root[dep.name].headers.directories
    return {kind: filter_system_paths(dict.fromkeys(paths)) for kind, paths in folders.items()}


def wrapper_variables(pkg: Any) -> EnvironmentModifications:
    env = EnvironmentModifications()
    _route_flags(pkg, env)

    roots = (settings.store, os.path.dirname(pkg.stage.path))
    managed = tuple(sorted({f"{path}/" for r in roots for path in (r, os.path.realpath(r))}))
    built = (dep.prefix for dep in pkg.spec.traverse(deptype="link") if not dep.external)
    managed += tuple(f"{p}/" for p in built if not p.startswith(managed))  # of upstream stores
    env.set("SPACK_MANAGED_DIRS", "|".join(f'"{root}"*' for root in managed))
    env.set("SPACK_SYSTEM_DIRS", SYSTEM_DIR_CASE_ENTRY)
    for kind, paths in _search_folders(pkg).items():
        others = [path for path in paths if not f"{path}/".startswith(managed)]
        env.set_path(f"SPACK_STORE_{kind}_DIRS", [path for path in paths if path not in others])
        if kind == "RPATH" and (compiler := compiler_spec(pkg.spec)):
            others = CompilerPropertyDetector(compiler).without_loader_folders(others)
        env.set_path(f"SPACK_{kind}_DIRS", others)

    werror = pkg.keep_werror or settings.keep_werror
    env.set("SPACK_COMPILER_FLAGS_KEEP", _WERROR_KEPT[werror])
    env.set("SPACK_COMPILER_FLAGS_REPLACE", "" if werror == "all" else _WERROR_REPLACED)

    # RPATH beats LD_LIBRARY_PATH and reaches indirect dependencies; RUNPATH does neither.
    dtags = ["--disable-new-dtags", "--enable-new-dtags"]
    add, strip = dtags if settings.shared_linking == "rpath" else dtags[::-1]
    if compiler_spec(pkg.spec):
        env.set("SPACK_DTAGS_TO_ADD", add)
        env.set("SPACK_DTAGS_TO_STRIP", strip)

    if "SPACK_CCACHE_BINARY" in os.environ:
        env.set("SPACK_CCACHE_BASEDIR", pkg.stage.path)
    else:
        env.set("CCACHE_DISABLE", "1")  # a ccache around the wrapper would not see what that adds

    # A wrapper that Spack installed, and that weft reuses, refuses to run without these.
    env.set("SPACK_SHORT_SPEC", pkg.spec.short_spec)
    env.set("SPACK_DEBUG_LOG_ID", pkg.spec.format("{name}-{hash:7}"))
    env.set("SPACK_DEBUG_LOG_DIR", pkg.stage.path)
    return env

"""Calls the environment hooks of the recipes in a graph, each as its role demands."""

from __future__ import annotations

import os
from typing import Any

from spack import builder, roles
from spack.recipe_globals import set_globals
from spack.roles import Role
from spack.util.environment import EnvironmentModifications, inspect_path, is_system_path

_PKG_CONFIG = {f"{folder}/pkgconfig": ["PKG_CONFIG_PATH"] for folder in ("lib", "lib64", "share")}
_FOR_BUILD_SYSTEMS = {"": ["CMAKE_PREFIX_PATH"], **_PKG_CONFIG}
_FOR_SHELLS = {"bin": ["PATH"], "bin64": ["PATH"]}
_FOR_USERS = {"man": ["MANPATH"], "share/man": ["MANPATH"], "share/aclocal": ["ACLOCAL_PATH"]}
_FOR_USERS |= _FOR_BUILD_SYSTEMS | _FOR_SHELLS


def load_modules(spec: Any) -> None:
    """Loads the modules of an external into this process."""
    for name in spec.external_modules or ():
        from spack.util.module_cmd import load_module

        load_module(name)


def module_changes(spec: Any) -> EnvironmentModifications:
    """What the modules of an external do, as changes that need no module system."""
    if not spec.external_modules:
        return EnvironmentModifications()
    from spack.util.module_cmd import changes_by_modules

    return changes_by_modules(spec.external_modules)


def configured_environment(spec: Any) -> EnvironmentModifications:
    """The `environment` among an external's extra attributes."""
    env = EnvironmentModifications()
    for operation, operand in (spec.extra_attributes or {}).get("environment", {}).items():
        if operation == "unset":
            for name in operand:
                env.unset(name)
        else:
            for name, value in operand.items():
                getattr(env, operation)(name, value)
    return env


def _search_paths(spec: Any, folders: dict[str, list[str]]) -> EnvironmentModifications:
    # A system folder is searched anyway, and in front it would hide the store's packages.
    if is_system_path(spec.prefix):
        return EnvironmentModifications()
    return inspect_path(spec.prefix, folders)


def run_changes(spec: Any, among: list[Any]) -> EnvironmentModifications:
    """What one node's recipe and settings ask for at run time, given the nodes loaded with it."""
    env = EnvironmentModifications()
    users = set(map(id, spec.dependents(deptype=("link", "run"))))
    for other in among:
        if id(other) in users:
            spec.package.setup_dependent_run_environment(env, other)
    spec.package.setup_run_environment(env)
    env.extend(configured_environment(spec))
    return env


def load_environment(specs: list[Any], with_globals: bool = True) -> EnvironmentModifications:
    nodes = roles.for_run(specs)
    if with_globals:
        set_globals(nodes)
    env = EnvironmentModifications()
    for spec in nodes:
        env.extend(_search_paths(spec, _FOR_USERS))
        env.extend(run_changes(spec, nodes))
    return env


def build_changes(root: Any, members: list[tuple[Any, Role]]) -> EnvironmentModifications:
    """What the recipes in `members`, the root's last, ask for in the build of `root`."""
    nodes = [spec for spec, _ in members]
    if prepare := getattr(root.package, "_before_build", None):  # see spack.eras.tools
        prepare(nodes)
    env = EnvironmentModifications()
    for spec, role in members:
        if role & Role.VISIBLE:
            env.extend(_search_paths(spec, _FOR_BUILD_SYSTEMS))
            builder.create(spec.package).setup_dependent_build_environment(env, root)
        if role & Role.BUILT:
            builder.create(spec.package).setup_build_environment(env)
        if role & Role.ON_PATH:
            env.extend(_search_paths(spec, _FOR_SHELLS))
        if role & Role.LOADED:
            changes = run_changes(spec, nodes)
            changes.drop("CC", "CXX", "F77", "FC")  # a compiler's would bypass the wrapper
            env.extend(changes)

    # The wrappers go in front of everything, whoever else changed PATH.
    for change in env.group_by_name().get("SPACK_COMPILER_WRAPPER_PATH", ()):
        env.prepend_path("PATH", os.fspath(change.value))
    return env

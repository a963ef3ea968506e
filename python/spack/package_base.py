"""The base of every recipe: what a package can ask about itself once it has a spec.

What its directives declared is in `Declarations`, where its source is in `Locations`, and how it
is built in `spack.builder`.
"""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Optional

from spack import settings
from spack.class_body import ClassBodyMeta
from spack.declarations import Declarations
from spack.detectable import make_detectable
from spack.directives_meta import DirectiveMeta
from spack.error import InstallError
from spack.install_test import Testable
from spack.locations import Locations
from spack.util.executable import Executable
from spack.views import Viewable

if TYPE_CHECKING:
    from spack.compilers import CompilerView
    from spack.stage import Stage
    from spack.util.environment import EnvironmentModifications

# Flags for the compiler wrapper, for the environment, and for the build system.
FlagRouting = tuple[Optional[list[str]], Optional[list[str]], Optional[list[str]]]


class PackageMeta(DirectiveMeta, ClassBodyMeta):
    def __init__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> None:
        super().__init__(name, bases, body)
        if hasattr(cls, "executables") or hasattr(cls, "libraries"):
            make_detectable(cls)


def was_built_by_spack(spec: Any) -> bool:
    """Whether it lies in Spack's store or came through a binary cache."""
    return not spec.external and os.path.exists(f"{spec.prefix}/.spack/spack-build-env.txt")


def on_package_attributes(**wanted: Any) -> Callable[[Callable[..., Any]], Callable[..., None]]:
    """Skips the method unless its object has these attribute values, such as `run_tests=True`."""
    missing = object()

    def decorate(method: Callable[..., Any]) -> Callable[..., None]:
        @functools.wraps(method)
        def guarded(self: Any, *args: Any, **kwargs: Any) -> None:
            if all(getattr(self, name, missing) == value for name, value in wanted.items()):
                method(self, *args, **kwargs)

        return guarded

    return decorate


def make_package_test_rpath(pkg: PackageBase, test_dir: str) -> None:
    """Stands in for run paths on Windows. ELF programs carry their own, so nothing is to do."""


class PackageBase(Declarations, Locations, Testable, Viewable, metaclass=PackageMeta):
    build_system_class = "PackageBase"
    homepage: Any = None
    virtual = False
    has_code = True
    parallel = True
    run_tests = False
    extendable = False
    transitive_rpaths = True
    keep_werror: Any = None  # "all", "specific" or "none"; None leaves it to the configuration
    manual_download = False
    test_requires_compiler = False
    sanity_check_is_file: list[str] = []
    sanity_check_is_dir: list[str] = []
    non_bindable_shared_objects: list[str] = []
    unresolved_libraries: list[str] = []
    license_required = False
    license_comment = "#"
    license_files: list[str] = []
    license_vars: list[str] = []
    license_url = ""

    _builder: Any = None
    _stage: Stage | None = None

    def __init__(self, spec: Any) -> None:
        self.spec = spec
        super().__init__()

    def __getitem__(self, name: str) -> Any:
        """The package of a dependency, by its name or by a virtual that it provides."""
        return self.spec[name].package

    @property
    def version(self) -> Any:
        return self.spec.version

    @property
    def prefix(self) -> Any:
        return self.spec.prefix

    @property
    def home(self) -> Any:
        """Where `command`, `libs` and `headers` are looked for."""
        return self.prefix

    @property
    def command(self) -> Any:
        path = os.path.join(self.home, "bin", self.name)
        if not os.access(path, os.X_OK):
            raise InstallError(f"{self.name} has no command {path}")
        return Executable(path)

    @property
    def compiler(self) -> CompilerView:
        from spack.compilers import CompilerView

        return CompilerView(self.spec)

    @property
    def cmake_prefix_paths(self) -> list[str]:
        return [self.prefix]

    @property
    def rpath(self) -> list[str]:
        """The library folders of this package and of what it links directly."""
        linked = [dep.prefix for dep in self.spec.dependencies(deptype="link")]
        theirs = [os.path.join(prefix, lib) for lib in ("lib", "lib64") for prefix in linked]
        return [self.prefix.lib, self.prefix.lib64, *filter(os.path.isdir, theirs)]

    @property
    def rpath_args(self) -> str:
        return " ".join(f"-Wl,-rpath,{folder}" for folder in self.rpath)

    # Extensions and virtuals

    @property
    def extendee_spec(self) -> Any:
        for dep in self.spec.dependencies(deptype=("link", "run")):
            for extendee, when in self.extendees.values():
                if dep.satisfies(extendee) and self.spec.satisfies(when):
                    return dep
        return None

    @property
    def is_extension(self) -> bool:
        return self.extendee_spec is not None

    def extends(self, spec: Any) -> bool:
        extendee = self.extendee_spec
        return extendee is not None and extendee.name == spec.name and spec.satisfies(extendee)

    @property
    def virtuals_provided(self) -> list[Any]:
        held = (specs for when, specs in self.provided.items() if self.spec.satisfies(when))
        return [virtual for specs in held for virtual in specs]

    def provides(self, virtual: str) -> bool:
        return any(spec.name == virtual for spec in self.virtuals_provided)

    # Files of the build

    @property
    def stage(self) -> Stage:
        if self._stage is None:
            from spack.stage import Stage

            # Dependencies are asked about their build folders too, long after those are gone.
            self._stage = Stage(os.path.join(self.metadata_dir, "stage"))
        return self._stage

    @stage.setter
    def stage(self, stage: Stage) -> None:
        self._stage = stage

    @property
    def metadata_dir(self) -> str:
        return os.path.join(self.prefix, ".spack" if was_built_by_spack(self.spec) else ".weft")

    @property
    def log_path(self) -> str:
        return os.path.join(self.stage.path, "spack-build-out.txt")

    @property
    def env_path(self) -> str:
        return os.path.join(self.stage.path, "spack-build-env.txt")

    @property
    def install_log_path(self) -> str:
        return os.path.join(self.metadata_dir, "spack-build-out.txt")

    @property
    def global_license_dir(self) -> str:
        return settings.license_dir or os.path.join(settings.store, "licenses")

    @property
    def global_license_file(self) -> str | None:
        if not self.license_files:
            return None
        name = os.path.basename(self.license_files[0])
        return os.path.join(self.global_license_dir, self.name, name)

    @property
    def download_instr(self) -> str:
        return f"{self.name} must be downloaded by hand: see {self.homepage}"

    def _get_needed_resources(self) -> list[Any]:
        held = (group for when, group in self.resources.items() if self.spec.satisfies(when))
        return [resource for group in held for resource in group]

    # Hooks for recipes to override

    def do_fetch(self, mirror_only: bool = False) -> None:
        """weft has fetched the source by now. A recipe may still refuse to go on."""

    def do_stage(self, mirror_only: bool = False) -> None:
        """weft has unpacked the source by now. A recipe may rearrange it before it is patched."""
        if not os.path.isdir(self.stage.source_path):
            raise InstallError(f"weft unpacks the source of {self.name} only to build {self.name}")
        self.do_fetch(mirror_only)

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        """Changes the environment of whoever loads this package."""

    def setup_dependent_run_environment(
        self, env: EnvironmentModifications, dependent_spec: Any
    ) -> None:
        """Changes the environment of whoever loads a package that depends on this one."""

    def setup_dependent_package(self, module: Any, dependent_spec: Any) -> None:
        """Sets globals, such as `make`, in the recipe of a package that depends on this one."""

    # Compiler flags. A recipe picks a route with `flag_handler = env_flags`, or writes its own.

    @classmethod
    def inject_flags(cls, name: str, flags: list[str]) -> FlagRouting:
        return flags, None, None

    @classmethod
    def env_flags(cls, name: str, flags: list[str]) -> FlagRouting:
        return None, flags, None

    @classmethod
    def build_system_flags(cls, name: str, flags: list[str]) -> FlagRouting:
        return None, None, flags

    def flag_handler(self, name: str, flags: list[str]) -> FlagRouting:
        return self.inject_flags(name, flags)

    def flags_to_build_system_args(self, flags: dict[str, list[str]]) -> None:
        if any(flags.values()):
            raise InstallError(f"the build system of {self.name} takes no flags as arguments")

    # Tests at build time

    def _has_make_target(self, target: str) -> bool:
        if not any(map(os.path.exists, ("GNUmakefile", "makefile", "Makefile"))):
            return False
        complaint = self.module.make(
            "-n",
            target,
            output=os.devnull,
            error=str,
            fail_on_error=False,
            extra_env={"LC_ALL": "C", "MAKEFLAGS": ""},
        )
        # GNU make opened its quotes with a backtick until 4.0.
        return f"No rule to make target '{target}'." not in complaint.replace("`", "'")

    def _if_make_target_execute(self, target: str, *args: str, **kwargs: Any) -> None:
        if self._has_make_target(target):
            self.module.make(target, *args, **kwargs)

    def _has_ninja_target(self, target: str) -> bool:
        if not os.path.exists("build.ninja"):
            return False
        listing = self.module.ninja("-t", "targets", "all", output=str)
        return any(line.startswith(f"{target}:") for line in listing.splitlines())

    def _if_ninja_target_execute(self, target: str, *args: str, **kwargs: Any) -> None:
        if self._has_ninja_target(target):
            self.module.ninja(target, *args, **kwargs)


inject_flags = PackageBase.inject_flags
env_flags = PackageBase.env_flags
build_system_flags = PackageBase.build_system_flags

"""Intel's oneAPI products: a self-extracting installer, and a `vars.sh` for each component."""

import os
from typing import Any

from spack.package import (
    EnvironmentModifications,
    Executable,
    HeaderList,
    InstallError,
    LibraryList,
    Package,
    Prefix,
    find_headers,
    find_libraries,
    variant,
)

INTEL_MATH_LIBRARIES = ("intel-mkl", "intel-oneapi-mkl", "intel-parallel-studio")


class IntelOneApiPackage(Package):
    homepage = "https://software.intel.com/oneapi"

    variant("envmods", default=True, description="Load the component's vars.sh")

    #: The component's folder in the prefix.
    component_dir: Any

    @staticmethod
    def update_description(package: Any) -> Any:
        """A decorator for recipes whose installation accepts Intel's licence."""
        package.__doc__ = f"{package.__doc__} Installing it accepts Intel's licence agreement."
        return package

    @property
    def component_prefix(self) -> Prefix:
        return self.prefix.join(self.component_dir).join(str(self.version))

    component_path = component_prefix

    def install_component(self, installer: Any) -> None:
        # The installer keeps a list of what it has installed, which must not be the user's.
        Executable("bash")(
            *(installer, "-s", "-a", "-s", "--action", "install", "--eula", "accept"),
            *("--install-dir", self.prefix),
            extra_env={"HOME": self.prefix, "XDG_RUNTIME_DIR": f"{self.stage.path}/runtime"},
        )
        if not os.path.isdir(self.component_prefix):
            raise InstallError(f"Intel's installer did not make {self.component_prefix}")

    def install(self, spec: Any, prefix: Prefix, installer_path: Any = None) -> None:
        self.install_component(installer_path or self.stage.archive_file)

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        if self.spec.satisfies("+envmods"):
            script = os.path.join(self.component_prefix, "env", "vars.sh")
            env.extend(EnvironmentModifications.from_sourcing_file(script))


class IntelOneApiLibraryPackage(IntelOneApiPackage):
    @property
    def headers(self) -> HeaderList:
        return find_headers("*", self.component_prefix.include, recursive=True)

    @property
    def libs(self) -> LibraryList:
        folder = self.component_prefix.lib
        root = folder.intel64 if os.path.isdir(folder.intel64) else folder
        return find_libraries("*", root, recursive=True)


IntelOneApiLibraryPackageWithSdk = IntelOneApiLibraryPackage


class IntelOneApiStaticLibraryList(LibraryList):
    """Archives that refer to each other, and so must be linked as a group."""

    def __init__(self, static_libs: LibraryList, dynamic_libs: LibraryList) -> None:
        super().__init__([*static_libs, *dynamic_libs])
        self._static, self._dynamic = static_libs, dynamic_libs

    @property
    def link_flags(self) -> str:
        archives = " ".join(self._static)
        return f"-Wl,--start-group {archives} -Wl,--end-group {self._dynamic.link_flags}"

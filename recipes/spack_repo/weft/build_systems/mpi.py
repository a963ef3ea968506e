"""A mixin for MPI libraries: hands their compiler wrappers to users and to dependents' builds."""

from __future__ import annotations

from typing import Any

from spack.package import EnvironmentModifications, PackageBase, Prefix, depends_on, variant


class MpiPackage(PackageBase):
    #: mpicc calls the compiler named by the variable that is this followed by `_CC`.
    override_prefix: str

    variant("fortran", default=True, description="Build the Fortran bindings, with mpi_f08")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")

    def wrappers(self) -> dict[str, Prefix]:
        """The MPI compilers, by the variable that names each."""
        names = {"MPICC": "mpicc", "MPICXX": "mpic++"}
        if self.spec.satisfies("+fortran"):
            names.update(MPIFC="mpifort", MPIF77="mpif77", MPIF90="mpif90")
        return {variable: self.prefix.bin.join(name) for variable, name in names.items()}

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        for variable, path in self.wrappers().items():
            env.set(variable, path)

    def setup_dependent_build_environment(
        self, env: EnvironmentModifications, dependent_spec: Any
    ) -> None:
        self.setup_run_environment(env)
        # Within a build, mpicc calls the dependent's compiler wrapper.
        module = dependent_spec.package.module
        for name in ("cc", "cxx", "fc", "f77"):
            if wrapper := getattr(module, f"spack_{name}", None):
                env.set(f"{self.override_prefix}_{name.upper()}", wrapper)

    def setup_dependent_package(self, module: Any, dependent_spec: Any) -> None:
        for variable, path in self.wrappers().items():
            setattr(self.spec, variable.lower(), path)

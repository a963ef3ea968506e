from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.autotools import AutotoolsPackage
from spack_repo.weft.build_systems.debian import debian_url

# The fabrics that are libraries, and the package of each.
FABRIC_PACKAGES = {"ofi": "libfabric", "ucx": "ucx"}

# The variants that are plain switches, and the configure option of each.
SWITCHES = {
    "debug": "debug",
    "fortran": "mpi-fortran",
    "ipv6": "ipv6",
    "openshmem": "oshmem",
    "romio": "io-romio",
}


class Openmpi(AutotoolsPackage):
    """Open MPI: an implementation of the Message Passing Interface.

    Shared memory and TCP always work; `fabrics` adds other ways to move messages.
    """

    homepage = "https://www.open-mpi.org"

    license("BSD-3-Clause-Open-MPI")

    version(
        "4.1.4",
        url=debian_url("bookworm", "openmpi_4.1.4.orig.tar.xz"),
        sha256="ddaee7dbdb01eb4fab1fda5b5e03e8bbff026711806c095c1f39bb410f99f263",
    )

    variant(
        "fabrics",
        values=any_combination_of("cma", "ofi", "ucx"),
        description="The transports to build",
    )
    variant(
        "schedulers",
        values=any_combination_of("sge", "slurm"),
        description="The batch systems from which mpirun learns its nodes",
    )
    variant("debug", default=False, description="Build with internal checks, without optimisation")
    variant("fortran", default=False, description="Build the Fortran bindings")
    variant("ipv6", default=False, description="Use IPv6 addresses too")
    variant("openshmem", default=False, when="fabrics=ucx", description="Build OpenSHMEM")
    variant("romio", default=False, description="Build ROMIO beside the default MPI-IO")

    provides("mpi@:3.1")

    depends_on("hwloc@2")
    depends_on("libevent@2.0.21:")
    depends_on("pmix@3:4.2.2")
    depends_on("libfabric", when="fabrics=ofi")
    depends_on("ucx@1.9: +thread_multiple", when="fabrics=ucx")

    with default_args(type="build"):
        depends_on("c")
        depends_on("cxx")
        depends_on("fortran", when="+fortran")
        depends_on("perl")
        depends_on("pkgconfig")

    sanity_check_is_file = ["bin/mpicc", "bin/mpirun", "lib/libmpi.so"]

    filter_compiler_wrappers("*-wrapper-data.txt", relative_root="share/openmpi")

    @property
    def libs(self) -> LibraryList:
        return find_libraries("libmpi", root=self.prefix.lib)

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
        for name in ("cc", "cxx", "fc"):
            if wrapper := getattr(module, f"spack_{name}", None):
                env.set(f"OMPI_{name.upper()}", wrapper)

    def setup_dependent_package(self, module: Any, dependent_spec: Any) -> None:
        for variable, path in self.wrappers().items():
            setattr(self.spec, variable.lower(), path)

    def fabric_prefix(self, fabric: str) -> Optional[Prefix]:
        return self.spec[FABRIC_PACKAGES[fabric]].prefix if fabric in FABRIC_PACKAGES else None

    def configure_args(self) -> list[str]:
        args = [
            "--disable-dependency-tracking",
            "--disable-static",
            # UCX's own transports are reached through the pml. The btl supports older UCX only.
            "--enable-mca-no-build=btl-uct,btl-usnic",
            *self.with_or_without("fabrics", activation_value=self.fabric_prefix),
            *self.with_or_without("schedulers"),
        ]
        args += [f"--with-{dep}={self.spec[dep].prefix}" for dep in ("hwloc", "libevent", "pmix")]
        for name, option in SWITCHES.items():
            args += self.enable_or_disable(option, variant=name) or [f"--disable-{option}"]
        # configure would use each of these that the build host happens to have.
        optional = (
            "alps cuda fca gpfs hcoll ime knem libnl lsf lustre memkind mxm portals4 psm psm2 "
            "pvfs2 tm ucc ugni verbs xpmem zlib"
        )
        return args + [f"--without-{library}" for library in optional.split()]

    @run_after("install", when="fabrics=ucx")
    def allow_ucx_on_any_transport(self) -> None:
        # Open MPI refuses even `--mca pml ucx` on a node without InfiniBand or a GPU. This lifts
        # the refusal only: unasked, UCX still ranks below ob1 unless it drives a Mellanox card.
        with open(self.prefix.etc.join("openmpi-mca-params.conf"), "a") as settings:
            settings.write("opal_common_ucx_tls = any\n")

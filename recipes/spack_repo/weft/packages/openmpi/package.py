import os

from spack.package import *
from spack_repo.weft.build_systems.autotools import AutotoolsPackage
from spack_repo.weft.build_systems.cuda import CudaPackage
from spack_repo.weft.build_systems.debian import OPEN_MPI_5, debian_url
from spack_repo.weft.build_systems.launcher import SCHEDULERS, LauncherPackage, launcher_args
from spack_repo.weft.build_systems.mpi import MpiPackage
from spack_repo.weft.build_systems.options import switches, with_libraries

# The fabrics that are libraries, and the package of each.
FABRICS = {"knem": "knem", "ofi": "libfabric", "psm2": "opa-psm2", "ucx": "ucx", "xpmem": "xpmem"}
FABRICS_OF_4 = {"mxm": "mxm", "psm": "psm", "verbs": "rdma-core"}

# The --enable option of each variant.
FEATURES = {
    "debug": "debug",
    "fortran": "mpi-fortran",
    "java": "mpi-java",
    "openshmem": "oshmem",
    "romio": "io-romio",
    "static": "static",
}

# configure would use each of these that the build host happens to have.
UNUSED = "cray-xpmem gpfs hcoll ime libnl lustre memkind portals4 pvfs2 ucc ugni"


class Openmpi(AutotoolsPackage, CudaPackage, LauncherPackage, MpiPackage):
    """Open MPI: an implementation of the Message Passing Interface.

    Shared memory, TCP, MPI-IO and MPI_THREAD_MULTIPLE always work; `fabrics` adds other ways to
    move messages.
    """

    homepage = "https://www.open-mpi.org"

    license("BSD-3-Clause-Open-MPI")

    version("5.0.7", **OPEN_MPI_5)
    version(
        "4.1.4",
        url=debian_url("bookworm", "openmpi_4.1.4.orig.tar.xz"),
        sha256="ddaee7dbdb01eb4fab1fda5b5e03e8bbff026711806c095c1f39bb410f99f263",
    )

    variant(
        "fabrics",
        values=any_combination_of(*sorted(("cma", *FABRICS, *FABRICS_OF_4))),
        description="The transports to build",
    )
    variant("cxx", default=False, when="@:4", description="Build the C++ bindings of MPI 2")
    variant("debug", default=False, description="Build with internal checks, without optimisation")
    variant("java", default=False, description="Build the Java bindings")
    variant("openshmem", default=False, when="fabrics=ucx", description="Build OpenSHMEM")
    variant("pmi", default=False, when="@:4 schedulers=slurm", description="Start by srun's PMI 2")
    variant("rocm", default=False, when="@5:", description="Build for AMD GPUs")
    variant("romio", default=False, description="Build ROMIO beside the default MPI-IO")
    variant("static", default=False, description="Build static libraries too")

    provides("mpi@:3.1")

    patch("cast-start-address.patch", when="@5.0.7 +openshmem")
    patch("container-of.patch", when="@4.1.4 fabrics=ofi")

    for _fabric in FABRICS_OF_4:
        conflicts(f"@5: fabrics={_fabric}", msg=f"Open MPI 5 no longer drives {_fabric} itself")

    for _fabric, _package in {**FABRICS, **FABRICS_OF_4}.items():
        depends_on(_package, when=f"fabrics={_fabric}")
    depends_on("ucx@1.9: +thread_multiple", when="fabrics=ucx")
    depends_on("hwloc@2")
    depends_on("libevent@2.0.21:")
    depends_on("java", when="+java")
    depends_on("slurm", when="+pmi")
    depends_on("hip", when="+rocm")

    # A GPU's buffer is handed down as it is, so a layer without support for it would crash.
    depends_on("hwloc+cuda", when="+cuda")
    depends_on("libfabric+cuda", when="+cuda fabrics=ofi")
    depends_on("ucx+cuda", when="+cuda fabrics=ucx")
    depends_on("libfabric+rocm", when="+rocm fabrics=ofi")
    depends_on("ucx+rocm", when="+rocm fabrics=ucx")

    depends_on("pmix@3:4.2.2", when="@:4")
    with when("@5:"):
        depends_on("pmix@4.2.4:")
        depends_on("prrte@3:")
        depends_on("prrte+ipv6", when="+ipv6")
        for _scheduler in SCHEDULERS:
            depends_on(f"prrte schedulers={_scheduler}", when=f"schedulers={_scheduler}")

    depends_on("perl", type="build")
    depends_on("pkgconfig", type="build")

    override_prefix = "OMPI"
    sanity_check_is_file = ["bin/mpicc", "bin/mpirun", "lib/libmpi.so"]

    filter_compiler_wrappers("*-wrapper-data.txt", relative_root="share/openmpi")

    @property
    def libs(self) -> LibraryList:
        with_cxx = "cxx" in self.spec.last_query.extra_parameters and "+cxx" in self.spec
        names = ["libmpi_cxx", "libmpi"] if with_cxx else ["libmpi"]
        return find_libraries(names, root=self.prefix, recursive=True)

    def fabric_args(self, fabrics: dict[str, str]) -> list[str]:
        rows = {fabric: (f"fabrics={fabric}", package) for fabric, package in fabrics.items()}
        return with_libraries(self.spec, rows)

    def args_of_4(self) -> list[str]:
        return [
            *self.fabric_args(FABRICS_OF_4),
            *switches(self.spec, {"cxx": "mpi-cxx"}),
            *with_libraries(self.spec, {"pmi": ("+pmi", "slurm")}),
            "--without-fca",
            "--without-zlib",
        ]

    def args_of_5(self) -> list[str]:
        args = [
            "--disable-sphinx",
            f"--with-prrte={self.spec['prrte'].prefix}",
            *with_libraries(self.spec, {"rocm": ("+rocm", "hip")}),
        ]
        if self.spec.satisfies("+cuda"):
            # The toolkit has a stand-in for the driver's library. Without one, configure drops
            # CUDA and carries on.
            toolkit = self.spec["cuda"].prefix
            stubs = filter(os.path.isdir, (toolkit.lib64.stubs, toolkit.lib.stubs))
            args.append(f"--with-cuda-libdir={next(stubs, toolkit.lib)}")
        return args

    def configure_args(self) -> list[str]:
        args = [
            "--disable-dependency-tracking",
            # UCX's own transports are reached through the pml. The btl supports older UCX only.
            "--enable-mca-no-build=btl-uct,btl-usnic",
            *(f"--with-{dep}={self.spec[dep].prefix}" for dep in ("hwloc", "libevent", "pmix")),
            "--with-cma" if self.spec.satisfies("fabrics=cma") else "--without-cma",
            *self.fabric_args(FABRICS),
            *launcher_args(self),
            *switches(self.spec, FEATURES),
            *with_libraries(self.spec, {"cuda": ("+cuda", "cuda")}),
            *(self.args_of_5() if self.spec.satisfies("@5:") else self.args_of_4()),
            *(f"--without-{library}" for library in UNUSED.split()),
        ]
        if self.spec.satisfies("+java"):
            args.append(f"--with-jdk-dir={self.spec['java'].prefix}")
        if self.spec.satisfies("+fortran"):
            # A plain "yes" settles for the bindings that the compiler can manage.
            args[args.index("--enable-mpi-fortran")] += "=usempif08"
        return args

    @run_after("install", when="fabrics=ucx")
    def allow_ucx_on_any_transport(self) -> None:
        # Open MPI refuses even `--mca pml ucx` on a node without InfiniBand or a GPU. This lifts
        # the refusal only: unasked, UCX still ranks below ob1 unless it drives a Mellanox card.
        with open(self.prefix.etc.join("openmpi-mca-params.conf"), "a") as settings:
            settings.write("opal_common_ucx_tls = any\n")

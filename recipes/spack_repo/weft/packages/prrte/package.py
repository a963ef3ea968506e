from spack.package import *
from spack_repo.weft.build_systems.autotools import AutotoolsPackage
from spack_repo.weft.build_systems.debian import OPEN_MPI_5, folder_of
from spack_repo.weft.build_systems.launcher import LauncherPackage, launcher_args


class Prrte(AutotoolsPackage, LauncherPackage):
    """The PMIx reference run-time environment: starts the processes of Open MPI 5."""

    homepage = "https://docs.prrte.org"

    license("BSD-3-Clause-Open-MPI")

    # The copy that comes with Open MPI 5.
    version("3.0.8", **OPEN_MPI_5)

    depends_on("hwloc@2")
    depends_on("libevent@2.0.21:")
    depends_on("pmix@4.2.4:")
    depends_on("pmix+ipv6", when="+ipv6")

    with default_args(type="build"):
        depends_on("c")
        depends_on("perl")
        depends_on("pkgconfig")

    sanity_check_is_file = ["bin/prted", "bin/prterun"]

    @property
    def configure_directory(self) -> str:
        return folder_of("3rd-party/prrte", self.stage.source_path)

    def configure_args(self) -> list[str]:
        return [
            "--disable-dependency-tracking",
            "--disable-static",
            # So that other nodes find the daemon, whatever their PATH.
            "--enable-prte-prefix-by-default",
            *(f"--with-{dep}={self.spec[dep].prefix}" for dep in ("hwloc", "libevent", "pmix")),
            *launcher_args(self),
            # tm starts the processes of a PBS job; this reads its list of nodes.
            "--with-pbs" if self.spec.satisfies("schedulers=tm") else "--without-pbs",
        ]

from spack_repo.base.build_systems.plain import Plain

from spack.package import *


class GccRuntime(Plain):
    tags = ["runtime"]

    provides("fortran-rt")
    depends_on("gcc", type="build")
    depends_on("libc", type="link")

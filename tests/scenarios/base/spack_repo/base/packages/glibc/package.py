from spack_repo.base.build_systems.plain import Plain

from spack.package import *


class Glibc(Plain):
    tags = ["runtime"]

    provides("libc")

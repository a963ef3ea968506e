from spack_repo.base.build_systems.plain import Plain

from spack.package import *


class CompilerWrapper(Plain):
    tags = ["runtime"]

    version("1")

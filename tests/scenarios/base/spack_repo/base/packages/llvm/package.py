from spack_repo.base.build_systems.plain import Compiler

from spack.package import *


class Llvm(Compiler):
    provides("c", "cxx")

    def archspec_name(self):
        return "clang"

from spack_repo.base.build_systems.plain import Compiler

from spack.package import *


class Gcc(Compiler):
    provides("c", "cxx")
    provides("fortran")

    @classmethod
    def runtime_constraints(cls, *, spec, pkg):
        this = f"gcc@{spec.versions}"
        built_by_it = f"%[deptypes=build] {this}"
        for language in ("c", "cxx", "fortran"):
            when = f"%[deptypes=build virtuals={language}] {this}"
            pkg("*").depends_on(
                f"gcc-runtime@{spec.version}:", when=when, type="link", description="its libraries"
            )
        pkg("*").depends_on("fortran-rt", when=when, type="link", description="those of Fortran")
        pkg("gcc-runtime").requires(f"@{spec.versions}", when=built_by_it)
        pkg("*").propagate(f"gcc@:{spec.version}", when=built_by_it)

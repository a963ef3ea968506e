from spack.package import *


class Plain(Package):
    """Installs one empty file, and needs no source for it."""

    has_code = False

    def install(self, spec, prefix):
        touch(prefix.installed)


class Compiler(Plain):
    tags = ["compiler"]
    verbose_flags = "-v"
    implicit_rpath_libs = []

    @property
    def cc(self):
        return self.spec.extra_attributes["compilers"]["c"]

    cxx = fortran = cc

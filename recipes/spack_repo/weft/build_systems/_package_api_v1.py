"""The names that recipes of an API 1 repository use without importing them."""

from .autotools import AutotoolsPackage
from .bundle import BundlePackage
from .cmake import CMakePackage, generator
from .compiler import CompilerPackage
from .cuda import CudaPackage
from .generic import Package
from .makefile import MakefilePackage
from .rocm import ROCmPackage

__all__ = [
    "AutotoolsPackage",
    "BundlePackage",
    "CMakePackage",
    "CompilerPackage",
    "CudaPackage",
    "MakefilePackage",
    "Package",
    "ROCmPackage",
    "generator",
]

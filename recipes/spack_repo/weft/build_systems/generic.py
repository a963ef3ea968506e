"""Packages that their own `install` method builds."""

from spack.package import GenericBuilder, Package

__all__ = ["GenericBuilder", "Package"]

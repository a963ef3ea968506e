"""A mixin for packages that X.Org serves."""

from spack.package import PackageBase

from ._mirrors import MirrorUrls


class XorgPackage(PackageBase):
    urls = MirrorUrls(
        "xorg_mirror_path",
        "https://www.x.org/archive/individual",
        "https://xorg.freedesktop.org/archive/individual",
    )

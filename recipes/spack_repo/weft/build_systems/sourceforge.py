"""A mixin for packages that SourceForge serves."""

from spack.package import PackageBase

from ._mirrors import MirrorUrls


class SourceforgePackage(PackageBase):
    urls = MirrorUrls(
        "sourceforge_mirror_path",
        "https://downloads.sourceforge.net",
    )

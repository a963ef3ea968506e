"""A mixin for packages that Sourceware serves."""

from spack.package import PackageBase

from ._mirrors import MirrorUrls


class SourcewarePackage(PackageBase):
    urls = MirrorUrls(
        "sourceware_mirror_path",
        "https://sourceware.org/pub",
        "https://mirrors.kernel.org/sourceware",
    )

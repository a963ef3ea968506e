"""A mixin for packages that the GNU project serves."""

from spack.package import PackageBase

from ._mirrors import MirrorUrls


class GNUMirrorPackage(PackageBase):
    urls = MirrorUrls(
        "gnu_mirror_path",
        "https://ftpmirror.gnu.org",
        "https://ftp.gnu.org/gnu",
    )

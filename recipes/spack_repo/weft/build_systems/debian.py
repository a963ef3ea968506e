"""Where the embedded recipes get their sources."""

import os

# Debian's snapshot archive never drops a file. Each stamp is a day on which the release was
# current, so that its tarballs were in the archive.
_STAMPS = {"bookworm": "20230701T000000Z", "trixie": "20250901T000000Z"}


def debian_url(release: str, tarball: str) -> str:
    """The permanent URL of an upstream tarball, such as `ucx_1.13.1.orig.tar.xz`."""
    source = tarball.partition("_")[0]
    initial = source[:4] if source.startswith("lib") else source[0]
    archive = f"https://snapshot.debian.org/archive/debian/{_STAMPS[release]}"
    return f"{archive}/pool/main/{initial}/{source}/{tarball}"


#: The arguments of `version` for the tarball of Open MPI 5, which holds PMIx and PRRTE too.
OPEN_MPI_5 = {
    "url": debian_url("trixie", "openmpi_5.0.7.orig.tar.xz"),
    "sha256": "97f10c04e9b9a1771db3fd005009e4c07afa3ce739f940e41eb0fc7397cb9473",
}


def folder_of(bundled: str, source: str) -> str:
    """The folder `bundled` of an unpacked source, or all of it if it is the package's own."""
    folder = os.path.join(source, bundled)
    return folder if os.path.isdir(folder) else source

"""Where the embedded recipes get their sources."""

# Debian's snapshot archive never drops a file. Each stamp is a day on which the release was
# current, so that its tarballs were in the archive.
_STAMPS = {"bookworm": "20230701T000000Z", "trixie": "20250901T000000Z"}


def debian_url(release: str, tarball: str) -> str:
    """The permanent URL of an upstream tarball, such as `ucx_1.13.1.orig.tar.xz`."""
    source = tarball.partition("_")[0]
    initial = source[:4] if source.startswith("lib") else source[0]
    archive = f"https://snapshot.debian.org/archive/debian/{_STAMPS[release]}"
    return f"{archive}/pool/main/{initial}/{source}/{tarball}"

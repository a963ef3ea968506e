"""A site that has built a few packages and pushed them, and users who install from its caches."""

import hashlib
import io
import itertools
import json
import shutil
import subprocess
import tarfile
from pathlib import Path

from conftest import Repo, Weft

# It has its prefix in a run path, a string, a text file with two names, and a link.
LIB = """
has_code = False
version("1.0")
depends_on("c", type="build")
depends_on("tool", type="build")

def install(self, spec, prefix):
    mkdirp(prefix.lib, prefix.bin, prefix.share, prefix.empty)
    with open("lib.c", "w") as file:
        file.write(f'const char *data(void) {{ return "{prefix}/share/data"; }}')
    Executable(spack_cc)("-shared", "-fPIC", "lib.c", "-o", prefix.lib.join("libdata.so"))
    with open(prefix.share.data, "w") as file:
        file.write(f"-L{prefix}/lib")
    os.link(prefix.share.data, prefix.share.twin)
    symlink(prefix.share.data, prefix.share.link)
    copy("/bin/sh", prefix.bin.sh)

def setup_run_environment(self, env):
    env.set("LIB_DATA", self.prefix.share)
"""

# Its binary holds paths only where they may grow.
APP = """
has_code = False
version("1.0")
version("2.0")
depends_on("c", type="build")
depends_on("lib", type=("build", "link", "run"))

def install(self, spec, prefix):
    mkdirp(prefix.bin)
    with open("app.c", "w") as file:
        file.write("#include <stdio.h>\\nchar *data(void); int main(void) { puts(data()); }")
    Executable(spack_cc)("-g", "app.c", "-ldata", "-o", prefix.bin.app)
    with open(prefix.bin.script, "w") as file:
        file.write(f"#!{spec['lib'].prefix}/bin/sh\\necho {prefix}\\n")
    set_executable(prefix.bin.script)
"""

PLAIN = """
has_code = False
version("1.0")
def install(self, spec, prefix): touch(prefix.done)
"""


class Site:
    """`weft` has app@1.0 in a padded store. `folder` is a signed cache of it, with an index."""

    def __init__(self, top, gpg):
        self.top, self.gpg = top, gpg
        self.repo = Repo(top, "test")
        self.repo.add("lib", LIB, imports="import os")
        self.repo.add("app", APP)
        self.repo.add("tool", PLAIN)
        self.repo.add("secret", PLAIN + "redistribute(binary=False)")
        self.numbers = itertools.count()
        self.weft = self.user(padded_length=160)
        self.weft("install", "app@1.0", "secret")
        self.folder = top / "cache"
        self.weft("buildcache", "push", "--update-index", self.folder, "app")

    def user(self, mirror=None, **install_tree):
        """With an empty store. All share the site's keys, recipe index and compilers."""
        weft = Weft(self.top / f"u{next(self.numbers)}")
        weft.use(self.repo)
        weft.env["WEFT_GNUPGHOME"] = str(self.top / "keys")
        weft.configure(
            "config", {"misc_cache": str(self.top / "misc"), "install_tree": install_tree}
        )
        if mirror:
            weft.configure("mirrors", {"site": mirror if isinstance(mirror, dict) else str(mirror)})
        return weft

    def copy_of_cache(self):
        return Folder(shutil.copytree(self.folder, self.top / f"c{next(self.numbers)}"), self.gpg)


class Folder:
    """A cache of layout 3, to tamper with."""

    def __init__(self, path, gpg):
        self.path, self.gpg = path, gpg

    def manifest_file(self, name):
        return next((self.path / "v3/manifests/spec" / name).iterdir())

    def manifest(self, name):
        text = self.manifest_file(name).read_text()
        return json.loads(text[text.index("{") : text.rindex("}") + 1])

    def blob(self, checksum):
        return self.path / "blobs/sha256" / checksum[:2] / checksum

    def archive(self, name):
        return self.blob(self.manifest(name)["data"][0]["checksum"])

    def spec(self, name):
        return self.blob(self.manifest(name)["data"][1]["checksum"])

    def put_archive(self, name, data):
        self.put_blob(name, 0, data)

    def put_blob(self, name, position, data):
        """And signs it, as a builder who has been taken over would."""
        manifest = self.manifest(name)
        checksum = hashlib.sha256(data).hexdigest()
        manifest["data"][position].update(checksum=checksum, contentLength=len(data))
        self.blob(checksum).parent.mkdir(exist_ok=True)
        self.blob(checksum).write_bytes(data)
        self.manifest_file(name).write_text(self.gpg("--clearsign", text=json.dumps(manifest)))

    def add_entries(self, name, entries):
        """Each is the fields of a TarInfo, where {top} is the old prefix, and perhaps a `text`."""
        buffer = io.BytesIO()
        with (
            tarfile.open(self.archive(name)) as old,
            tarfile.open(fileobj=buffer, mode="w:gz") as new,
        ):
            top = old.getnames()[-1].removesuffix("/.spack/binary_distribution")
            for member in old:
                new.addfile(member, old.extractfile(member) if member.isfile() else None)
            for fields in entries:
                entry, data = tarfile.TarInfo(), fields.get("text", "").encode()
                for field, value in {"size": len(data), **fields}.items():
                    if field != "text":
                        setattr(
                            entry, field, value.format(top=top) if isinstance(value, str) else value
                        )
                new.addfile(entry, io.BytesIO(data))
        self.put_archive(name, buffer.getvalue())


def prefix(weft, spec):
    return Path(weft("location", "-i", spec).stdout.strip())


def names(weft):
    """Of what is installed, less the externals and the runtime."""
    return {"app", "lib", "tool", "secret"} & set(weft("find", "--format", "{name}").stdout.split())


def output(program):
    return subprocess.check_output([program], text=True, env={}).strip()


def assert_works(weft):
    """And names nothing outside its own store."""
    app, lib = prefix(weft, "app"), prefix(weft, "lib")
    assert weft.home in app.parents
    assert Path("/" + output(app / "bin/app").lstrip("/")) == lib / "share/data"
    assert f"{lib}/lib/libdata.so" in subprocess.check_output(["ldd", app / "bin/app"], text=True)
    assert output(app / "bin/script") == str(app)
    assert (lib / "share/twin").read_text() == f"-L{lib}/lib"
    assert (lib / "share/twin").samefile(lib / "share/data")
    assert (lib / "share/link").readlink() == lib / "share/data"
    assert (lib / "empty").is_dir()


def assert_whole(weft):
    """Each prefix in the store is an install's, and each install has its dependencies."""
    listed = weft("find", "--format", "{prefix}").stdout.split()
    assert {str(path) for path in weft.home.glob("store/linux-*/*")} <= set(listed)
    assert "app" not in names(weft) or "lib" in names(weft)

"""How a recipe's files reach its build: patches, weak checksums, manual downloads, HTTPS."""

import gzip
import hashlib

import pytest
from fetching import INSTALL, Server, installed, self_signed, sha256, tar

DATA = tar({"app-1.0/notes": "one\n", "app-1.0/sub/notes": "one\n"})
SUM = sha256(DATA)


def diff(old, new, path="a/notes"):
    return f"--- {path}\n+++ {path}\n@@ -1 +1 @@\n-{old}\n+{new}\n".encode()


def go_online(weft, server):
    """Every URL in these recipes is on loopback."""
    weft.env.update(WEFT_OFFLINE="", no_proxy="127.0.0.1")
    server.answers["/app-1.0.tar.gz"] = DATA
    return server


@pytest.fixture
def server(weft):
    yield (started := go_online(weft, Server()))
    started.stop()


@pytest.fixture
def app(repo, server):
    """app(*lines) writes a recipe that installs all of DATA."""

    def add(*lines, version=f'version("1.0", sha256="{SUM}")'):
        url = f'url = "{server.url}/app-1.0.tar.gz"'
        repo.add("app", "\n".join([url, version, *lines, INSTALL]), imports="import os")

    return add


@pytest.fixture
def patch(server):
    """patch(name, text) serves a patch, and gives the directive."""

    def serve(name, text, packed=None, **options):
        server.answers[f"/{name}"] = packed or text
        if packed:
            options["archive_sha256"] = sha256(packed)
        return f'patch("{server.url}/{name}", sha256="{sha256(text)}", **{options})'

    return serve


def notes(weft, path="notes", spec="app"):
    return (installed(weft, spec) / "src" / path).read_text().strip()


def test_patches_from_urls_with_each_option(weft, app, patch):
    zipped, archived = diff("two", "three"), diff("three", "four")
    app(
        patch("1.patch?full_index=1", diff("one", "two")),
        patch("2.patch.gz", zipped, gzip.compress(zipped)),
        patch("3.tar.xz", archived, tar({"fixes/3.patch": archived.decode()}, "xz")),
        patch("4.patch", diff("five", "four"), reverse=True),
        patch("5.patch", diff("one", "inner", "notes"), level=0, working_dir="sub"),
        patch("6.patch", diff("five", "six", "a/b/notes"), level=2),
    )
    weft("install", "app")
    assert (notes(weft), notes(weft, "sub/notes")) == ("six", "inner")


def test_a_compressed_patch_is_checked_inside_too(weft, app, patch):
    app(patch("1.patch.gz", diff("one", "two"), gzip.compress(diff("one", "other"))))
    assert f"has sha256 {sha256(diff('one', 'other'))}" in weft("install", "app", status=1).stderr


def test_a_dependent_patches_its_dependency(weft, repo, app, patch, tarball):
    app()
    remote = patch("1.patch", diff("one", "inner"), working_dir="sub")
    url, digest = tarball("user-1", {"file": ""})
    needs = f'depends_on("app", patches=[{remote}, "local.patch"])'
    body = f'version("1", url="{url}", sha256="{digest}")\n{needs}\n{INSTALL}'
    folder = repo.add("user", body).parent
    (folder / "local.patch").write_bytes(diff("one", "two"))
    weft("install", "user")
    assert (notes(weft), notes(weft, "sub/notes")) == ("two", "inner")


@pytest.mark.parametrize(
    "form, warnings", [('"{}"', 1), ('md5="{}"', 1), (f'"{{}}", sha256="{SUM}"', 0)]
)
def test_md5_alone_works_with_one_warning(weft, app, form, warnings):
    app(version=f'version("1.0", {form.format(hashlib.md5(DATA).hexdigest())})')
    for _ in ("downloaded", "cached"):
        messages = weft("install", "app").stderr
        assert messages.count("warning") == messages.count("only by MD5") == warnings
        assert notes(weft) == "one"
        weft("uninstall", "-y", "app")


def test_a_wrong_md5_is_refused(weft, app):
    app(version=f'version("1.0", "{"0" * 32}")')
    assert hashlib.md5(DATA).hexdigest() in weft("install", "app", status=1).stderr


@pytest.mark.parametrize("url", ['f"file://{os.getcwd()}/app-1.0.tar.gz"', "url"])
@pytest.mark.parametrize("place", ["my files/app-1.0.tar.gz", "mirror/app/app-1.0.tar.gz"])
def test_a_manual_download(weft, app, server, tmp_path, url, place):
    server.answers["/app-1.0.tar.gz"] = b"<html>Please log in</html>"
    app("manual_download = True", f"url = {url}", 'download_instr = "Ask the vendor."')
    weft.configure("mirrors", {"site": str(tmp_path / "mirror")})
    here = tmp_path / "my files"
    here.mkdir()
    message = weft("install", "app", status=1, cwd=here).stderr
    assert "Ask the vendor." in message and "put app-1.0.tar.gz in the current folder" in message

    (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / place).write_bytes(DATA)
    weft("install", "app", cwd=here)
    assert notes(weft) == "one"


@pytest.mark.parametrize("address, trusted", [("1", True), ("1", False), ("2", True)])
def test_https_needs_a_trusted_certificate_for_that_host(weft, repo, tmp_path, address, trusted):
    tls, certificate = self_signed(tmp_path, f"127.0.0.{address}")
    server = go_online(weft, Server(tls))
    repo.add("app", f'version("1.0", url="{server.url}/app-1.0.tar.gz", sha256="{SUM}")\n{INSTALL}')
    if trusted:
        weft.env["SSL_CERT_FILE"] = str(certificate)

    result = weft("install", "app", status=None)
    server.stop()
    if trusted and address == "1":
        assert notes(weft) == "one"
    else:
        assert result.returncode == 1 and "certificate" in result.stderr and server.asked == []


def test_a_resource_from_nowhere_is_named(weft, repo, tarball):
    url, digest = tarball("app-1.0", {"file": ""})
    repo.add("app", f'version("1", url="{url}", sha256="{digest}")\nresource(name="data")')
    error = weft("install", "app", status=1).stderr
    assert "the resource data needs url= or git=" in error and "app/package.py" in error

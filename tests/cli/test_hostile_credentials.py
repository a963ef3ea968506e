"""A password in a URL or an access_pair goes to its own server, and nowhere else."""

import base64
import json
import tarfile

import pytest
from fetching import INSTALL, Origin, Server, installed, sha256, tar
from hostile import capped, refusal

SECRET = "hunter2"
BASIC = "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode()
SOURCE = tar({"app/notes": "one\n"})


@pytest.fixture
def servers(weft):
    weft.env["no_proxy"] = "127.0.0.1"
    started = Server(), Server()
    yield started
    for server in started:
        server.stop()


def private(url):
    return url.replace("://", f"://me:{SECRET}@")


def holders(*folders):
    """The files that hold the secret, or whose archives do."""

    def contents(path):
        yield path.read_bytes()
        if tarfile.is_tarfile(path):
            with tarfile.open(path) as archive:
                yield from (archive.extractfile(each).read() for each in archive if each.isfile())

    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path for path in files if any(SECRET.encode() in data for data in contents(path))]


def test_none_is_printed_locked_installed_or_pushed(weft, repo, servers, tmp_path):
    mirror, patch = servers[0], b"--- a/notes\n+++ a/notes\n@@ -1 +1 @@\n-one\n+two\n"
    address = private(mirror.url)
    mirror.answers["/app/app-1.tar.gz"] = SOURCE
    mirror.answers[f"/_source-cache/archive/{sha256(patch)[:2]}/{sha256(patch)}"] = patch
    origin = Origin(tmp_path / "origin")
    origin.git("submodule", "add", Origin(tmp_path / "part").top, "part")
    origin.git("submodule", "set-url", "part", "../part")
    commit = origin.commit("with a submodule")
    (tmp_path / "gitconfig").write_text(f'[url "{tmp_path.as_uri()}"]\ninsteadOf = {address}\n')
    weft.env.update(GIT_CONFIG_GLOBAL=str(tmp_path / "gitconfig"), ftp_proxy=address, KEY=SECRET)
    lines = [
        f'version("1", url="{address}/app.tar.gz", sha256="{sha256(SOURCE)}")',
        f'patch("{address}/fix.patch", sha256="{sha256(patch)}")',
        f'resource(name="r", git="{address}/origin", commit="{commit}", submodules=True)',
        'def setup_build_environment(self, env): env.set("PROXY", os.environ["ftp_proxy"])',
    ]
    repo.add("app", "\n".join([*lines, INSTALL]), imports="import os")
    pair = {"id": "me", "secret_variable": "KEY"}
    weft.configure("mirrors", {"site": {"url": address, "access_pair": pair}})
    (env := tmp_path / "env").mkdir()
    (env / "spack.yaml").write_text("spack: {specs: [app]}")

    for words in (
        ["install", "-v"],
        ["mirror", "list"],
        ["mirror", "create", "-d", tmp_path / "out/sources"],
        ["buildcache", "push", "--unsigned", "--update-index", tmp_path / "out/binaries"],
    ):
        result = capped(weft, "-e", env, *words)
        assert SECRET not in result.stdout + result.stderr
    prefix = installed(weft, "app")
    assert (prefix / "src/origin/part/file").exists()
    assert f"PROXY={mirror.url}" in next(prefix.rglob("spack-build-env.txt")).read_text()
    assert holders(env, weft.home / "store", tmp_path / "out") == []


def test_none_is_in_an_error(weft, servers, tmp_path):
    address = private(servers[0].url)
    (tmp_path / "spack.yaml").write_text(
        json.dumps({"spack": {"include": [{"git": address, "branch": "a", "paths": ["a"]}]}})
    )
    weft.configure("repos", {"site": {"git": address + "/recipes.git"}})
    for words in (["-e", tmp_path, "find"], ["repo", "list"], ["repo", "update"], ["list"]):
        result = capped(weft, *words, status=None)
        assert servers[0].url in result.stdout + result.stderr
        assert SECRET not in result.stdout + result.stderr


@pytest.mark.parametrize("form", ["http:{}", "{}"])
def test_none_follows_a_redirect_to_another_server(weft, repo, servers, form):
    first, second = servers
    seen = []

    def answer(status, **headers):
        def reply(request):
            seen.append(request.headers["Authorization"])
            request.reply(status, SOURCE, **headers)

        return reply

    target = form.format(second.url.removeprefix("http:")) + "/file"
    first.answers["/app/app-1.tar.gz"] = answer(302, Location=target)
    second.answers["/file"] = answer(200)
    weft.configure("mirrors", {"site": {"url": private(first.url), "binary": False}})
    repo.add("app", f'version("1", url="file:///app.tar.gz", sha256="{sha256(SOURCE)}")')
    capped(weft, "fetch", "app")
    assert seen == [BASIC, None]


def test_a_redirects_signature_is_not_shown(weft, repo, servers):
    servers[0].answers["/app/app-1.tar.gz"] = f"gopher://127.0.0.1/file?signature={SECRET}"
    weft.configure("mirrors", {"site": {"url": servers[0].url, "binary": False}})
    repo.add("app", f'version("1", url="file:///app.tar.gz", sha256="{sha256(SOURCE)}")')
    message = refusal(weft, "fetch", "app")
    assert "redirects to gopher://127.0.0.1/file," in message and SECRET not in message

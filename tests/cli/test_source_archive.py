"""The distribution's archive as a mirror: a small one, on loopback."""

import gzip
import hashlib
import json
import lzma
import os
import shutil
import time

import pytest
from fetching import INSTALL, Server, SourceProgram, installed, sha256, tar

OLD, NEW = tar({"app-1/file": "plain\n"}), tar({"app-2/file": "newer\n"})
OLD_PATH, NEW_PATH = (f"/debian/pool/main/a/app/app_{v}.orig.tar.gz" for v in (1, 2))
INDEX = "/debian/dists/stable/main/source/Sources.xz"
HOUR = 3600


def paragraph(files, folder="pool/main/a/app"):
    def field(name, algorithm):
        sums = {file: hashlib.new(algorithm, data).hexdigest() for file, data in files.items()}
        return f"{name}:\n" + "".join(f" {sums[f]} {len(files[f])} {f}\n" for f in files)

    lists = field("Files", "md5") + field("Checksums-Sha256", "sha256")
    return f"Package: app\n{lists}Package-List:\n app deb misc\nDirectory: {folder}\n"


def index(*paragraphs):
    return lzma.compress("\n".join(paragraphs).encode())


WITH_OLD = paragraph({"app_1.orig.tar.gz": OLD})
WITH_NEW = paragraph({"app_2.orig.tar.gz": NEW})


@pytest.fixture
def archive():
    server = Server()
    server.answers.update({INDEX: index(WITH_OLD), OLD_PATH: OLD, NEW_PATH: NEW})
    yield server
    server.stop()


class Fetch(SourceProgram):
    """With an empty source cache each time, and one folder of tables."""

    def __init__(self, weft, folder, url):
        super().__init__(weft, folder)
        self.tables = folder / "tables"
        self.suites = {"names": ["stable"], "url": url, "folder": self.tables}

    def __call__(self, checksum, **options):
        shutil.rmtree(self.cache, ignore_errors=True)
        places = {"cache": self.cache, "suites": self.suites, "offline": True}
        return super().__call__(checksum, job={"places": places}, **options)

    def wait(self, hours):
        for file in self.tables.rglob("*"):
            os.utime(file, (time.time(), file.stat().st_mtime - hours * HOUR))


@pytest.fixture
def fetch(weft, tmp_path, archive):
    return Fetch(weft, tmp_path, archive.url + "/debian")


@pytest.mark.parametrize("algorithm", ["sha256", "md5"])
def test_a_file_is_found_by_its_checksum(fetch, archive, algorithm):
    for _ in range(2):
        events = fetch(hashlib.new(algorithm, OLD).hexdigest())
        assert events["fetched"]["from"] == archive.url + OLD_PATH
    assert fetch.staged() == {"file": "plain\n"}
    assert archive.asked == [INDEX, OLD_PATH, OLD_PATH]


def test_each_of_many_files_is_found_in_a_long_index(fetch, archive):
    files = {f"f{i}": str(i).encode() for i in range(2000)}
    archive.answers[INDEX] = index(*(paragraph({n: d}, "pool") for n, d in files.items()))
    by_sum = sorted(files, key=lambda name: sha256(files[name]))
    for name in (by_sum[0], by_sum[1000], by_sum[-1], "f0", "f1999"):
        archive.answers[f"/debian/pool/{name}"] = files[name]
        assert "fetched" in fetch(sha256(files[name]), expand=False)


def test_gzip_crlf_and_components_that_are_empty_or_absent(fetch, archive):
    fetch.suites["components"] = ["absent", "empty", "main"]
    archive.answers[INDEX.replace("main", "empty")] = index()
    archive.answers[INDEX] = 404
    archive.answers[INDEX.replace("xz", "gz")] = gzip.compress(
        WITH_OLD.replace("\n", "\r\n").strip().encode()
    )
    assert set(fetch(sha256(OLD))) == {"downloading", "unpacking", "fetched"}


def test_the_index_proves_nothing(fetch, archive):
    archive.answers[OLD_PATH] = NEW
    assert "wrong checksum" in fetch(sha256(OLD))["failure"]["message"]
    assert not fetch.cached()


def test_a_miss_renews_only_an_old_table(fetch, archive):
    assert "not listed for stable" in fetch(sha256(NEW))["failure"]["message"]
    archive.answers[INDEX] = index(WITH_OLD, WITH_NEW)
    assert fetch(sha256(NEW))["failure"]["unavailable"]
    assert archive.asked == [INDEX]
    fetch.wait(hours=25)
    assert "fetched" in fetch(sha256(NEW))


@pytest.mark.parametrize("answer", [403, b"<html>log in</html>", index(WITH_NEW)[:-30]])
def test_an_old_table_outlives_a_bad_index(fetch, archive, answer):
    fetch(sha256(OLD))
    fetch.wait(hours=1000)
    archive.answers[INDEX] = answer
    assert "an old copy is used" in fetch(sha256(NEW))["warning"]["message"]
    assert "index of stable" in fetch(sha256(NEW))["failure"]["message"]
    assert "fetched" in fetch(sha256(OLD))
    assert archive.asked.count(INDEX) == 2


@pytest.mark.parametrize("keep", [0, 10, 40, -1])
def test_a_table_that_was_cut_is_made_again(fetch, archive, keep):
    fetch(sha256(OLD))
    (table,) = fetch.tables.glob("*.table")
    table.write_bytes(table.read_bytes()[:keep])
    assert "fetched" in fetch(sha256(OLD))
    assert archive.asked.count(INDEX) == 2


@pytest.mark.parametrize("status, times_asked", [(404, 1), (403, 2)])
def test_only_a_final_answer_is_remembered_and_not_for_ever(fetch, archive, status, times_asked):
    archive.answers[OLD_PATH] = status
    assert "failure" in fetch(sha256(OLD)) and "failure" in fetch(sha256(OLD))
    assert archive.asked.count(OLD_PATH) == times_asked
    archive.answers[OLD_PATH] = OLD
    fetch.wait(hours=8 * 24)
    assert "fetched" in fetch(sha256(OLD))


@pytest.mark.skipif(not shutil.which("apt-get"), reason="asks apt")
def test_apt_names_the_archive_and_its_components(fetch, archive):
    fetch.suites["url"] = ""
    secret = archive.url.replace("//", "//user:secret@")
    (fetch.apt / "sources.list").write_text(
        f"deb {archive.url}/vendor tools main\ndeb {secret}/debian other main contrib\n"
    )
    archive.answers[INDEX.replace("main", "contrib")] = index(WITH_NEW)
    archive.answers[NEW_PATH] = lambda request: request.reply(
        200 if request.headers["Authorization"] else 401, NEW
    )
    for data in (OLD, NEW):
        assert set(fetch(sha256(data))) == {"downloading", "unpacking", "fetched"}
    assert b"secret" not in next(fetch.tables.glob("*.table")).read_bytes()


def test_install_goes_around_what_the_archive_lacks(weft, repo, archive, tmp_path):
    patch, data = b"--- a/file\n+++ b/file\n@@ -1 +1 @@\n-plain\n+patched\n", tar({"d/n": "1"})
    archive.answers[INDEX] = index(WITH_OLD, WITH_NEW, paragraph({"p": patch, "d": data}, "pool"))
    archive.answers.update({NEW_PATH: 404, "/debian/pool/p": patch, "/debian/pool/d": data})
    home = archive.url.replace("127.0.0.1", "localhost") + "/home"
    lines = [
        f'url = "{home}/app-1.tar.gz"',
        f'version("3", sha256="{"3" * 64}")',
        f'version("2", sha256="{sha256(NEW)}")',
        f'version("1", sha256="{sha256(OLD)}")',
        f'patch("{home}/fix.patch", sha256="{sha256(patch)}", when="@1")',
        f'resource(name="d", url="{home}/d.tar.gz", sha256="{sha256(data)}", placement="d")',
    ]
    repo.add("app", "\n".join([*lines, INSTALL]))
    weft.env["no_proxy"] = "127.0.0.1"
    suites = {"suites": ["stable"], "url": archive.url + "/debian"}
    weft.configure("config", {"source_archive": suites})
    weft.configure("concretizer", {"prefer_at_hand": True})

    assert json.loads(weft("solve", "--json", "app").stdout)["not_at_hand"] == []
    assert archive.asked == [INDEX]
    assert "app_2.orig.tar.gz: HTTP 404" in weft("install", "app", status=1).stderr
    weft("mirror", "create", "-d", tmp_path / "mirror", "app")
    assert (tmp_path / "mirror/app/app-1.tar.gz").read_bytes() == OLD
    weft("install", "app")
    assert (installed(weft, "app@1") / "src/file").read_text() == "patched\n"
    assert archive.asked.count(NEW_PATH) == 1


@pytest.mark.parametrize("text", ["suite: [sid]", "suites: sid, trixie", "suites: [[sid]]"])
def test_a_mistake_in_the_setting_has_its_line(weft, repo, text):
    repo.add("app")
    weft.configure("config", f"config:\n  source_archive:\n    {text}\n")
    assert "config.yaml:3:" in weft("spec", "--at-hand", "app", status=1).stderr

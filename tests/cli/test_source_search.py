"""Where weft-source looks for a file, and what it accepts."""

import hashlib
import shutil
import threading

import pytest
from fetching import Server, SourceProgram, sha256, tar

DATA = tar({"app-1.0/README": "hello"})
SUM = sha256(DATA)
BY_SUM = f"/_source-cache/archive/{SUM[:2]}/{SUM}.tar.gz"
BY_NAME = "/app/app-1.0.tar.gz"
POOL = "/pool/main/a/app/app_1.0.orig.tar.gz"

needs_apt = pytest.mark.skipif(not shutil.which("apt-get"), reason="asks apt")


@pytest.fixture
def fetch(weft, tmp_path):
    return SourceProgram(weft, tmp_path)


@pytest.fixture
def mirror():
    server = Server()
    yield server
    server.stop()


@pytest.fixture
def origin():
    """The recipe's own host, which has the file at `link`."""
    server = Server()
    server.answers["/snapshot" + POOL] = DATA
    server.link = server.url + "/snapshot" + POOL
    yield server
    server.stop()


def test_a_download_is_cached_and_checked_again(fetch, origin):
    assert fetch(SUM, origin.link)["downloading"]["total"] == len(DATA)
    (kept,) = fetch.cached()
    assert fetch(SUM, origin.link)["fetched"]["from"] == str(kept) == f"{fetch.cache}{BY_SUM}"
    assert len(origin.asked) == 1

    kept.write_bytes(DATA[:-1])
    assert "wrong checksum" in fetch(SUM, origin.link)["warning"]["message"]
    assert kept.read_bytes() == DATA
    assert fetch.staged() == {"README": "hello"}


@pytest.mark.parametrize("path", [BY_SUM, BY_NAME])
@pytest.mark.parametrize("kind", ["folder", "file", "http"])
def test_mirrors_come_before_the_recipes_url(fetch, origin, mirror, tmp_path, kind, path):
    folder = tmp_path / "my mirror"
    (folder / path[1:]).parent.mkdir(parents=True)
    (folder / path[1:]).write_bytes(DATA)
    mirror.answers[path] = DATA
    address = {"folder": str(folder), "file": folder.as_uri(), "http": mirror.url}[kind]

    assert fetch(SUM, origin.link, mirrors=[address + "/"])["fetched"]["from"] == address + path
    assert origin.asked == []


def test_wrong_bytes_are_reported_and_passed_over(fetch, origin, mirror):
    mirror.answers[BY_SUM] = b"a login page"
    events = fetch(SUM, origin.link, mirrors=[mirror.url])
    assert sha256(b"a login page") in events["warning"]["message"]
    assert events["fetched"]["from"] == origin.link


def test_wrong_bytes_are_never_kept_nor_called_unavailable(fetch, origin):
    failure = fetch("0" * 64, origin.link)["failure"]
    assert SUM in failure["message"] and "0" * 64 in failure["message"]
    assert not failure["unavailable"]
    assert fetch.cached() == [] and not fetch.stage.exists()


def test_a_failure_lists_every_place(fetch, origin, mirror, tmp_path):
    url = origin.url + "/app.tar.gz"
    private = mirror.url.replace("//", "//user:secret@")
    failure = fetch(SUM, url, mirrors=[private, "s3://bucket"], offline=True)["failure"]
    assert failure["unavailable"]
    assert failure["message"].split("\n  ") == [
        "no place has app-1.0",
        f"{mirror.url}{BY_SUM}: HTTP 404",
        f"{mirror.url}{BY_NAME}: HTTP 404",
        f"s3://bucket{BY_SUM}: not an http, https or ftp URL",
        f"{url}: not tried while offline",
    ]
    assert BY_SUM[1:] in failure["hint"]
    assert mirror.asked == [BY_SUM, BY_NAME] and origin.asked == []


def test_offline_no_redirect_leads_to_the_recipes_host(fetch, origin, mirror):
    mirror.answers = {BY_SUM: "/hop", "/hop": origin.link}
    failure = fetch(SUM, origin.link, mirrors=[mirror.url], offline=True)["failure"]
    assert "not followed while offline" in failure["message"]
    assert origin.asked == []
    assert fetch(SUM, origin.link, mirrors=[mirror.url])["fetched"]["from"] == mirror.url + BY_SUM


def test_redirects_neither_loop_nor_read_local_files(fetch, mirror, tmp_path):
    (tmp_path / "local").write_bytes(DATA)
    mirror.answers = {"/loop": "/loop", "/local": (tmp_path / "local").as_uri()}
    message = fetch(SUM, mirror.url + "/loop", mirror.url + "/local")["failure"]["message"]
    assert "too many redirects" in message and "not an http" in message


def test_passing_faults_are_retried_a_few_times(fetch, mirror):
    def cut_short(request):
        request.reply(200, DATA[:9], len(DATA))

    mirror.answers = {"/down": 503, "/app.tgz": [cut_short, DATA]}
    assert "fetched" in fetch(SUM, mirror.url + "/down", mirror.url + "/app.tgz")
    assert mirror.asked == ["/down"] * 3 + ["/app.tgz"] * 2


def test_a_silent_mirror_is_given_up(fetch, origin, mirror):
    over = threading.Event()
    mirror.answers[BY_SUM] = lambda request: over.wait(120)
    events = fetch(SUM, origin.link, mirrors=[mirror.url], job={"timeout_seconds": 1})
    over.set()
    assert events["fetched"]["from"] == origin.link
    assert mirror.asked == [BY_SUM]


def test_a_killed_download_leaves_nothing_in_the_way(fetch, mirror):
    over = threading.Event()
    mirror.answers["/app.tar.gz"] = [
        lambda request: (request.reply(200, DATA[:9], len(DATA)), over.wait(120)),
        DATA,
    ]
    with fetch.start(SUM, mirror.url + "/app.tar.gz") as child:
        assert "downloading" in child.stdout.readline()
        child.kill()
    over.set()
    assert "fetched" in fetch(SUM, mirror.url + "/app.tar.gz")
    assert [path.read_bytes() for path in fetch.cached()] == [DATA]


def test_simultaneous_fetches_download_once(fetch, origin):
    for child in [fetch.start(SUM, origin.link, destination="") for _ in range(4)]:
        with child:
            assert '"fetched"' in child.stdout.read()
    assert len(origin.asked) == 1


@needs_apt
@pytest.mark.parametrize("through_list", [False, True])
def test_the_pool_is_asked_of_apts_archive(fetch, origin, mirror, through_list):
    (fetch.apt / "mirrors").write_text(f"# ours\n{mirror.url}/debian\tpriority:1\n")
    address = f"mirror+file://{fetch.apt}/mirrors" if through_list else f"{mirror.url}/debian"
    (fetch.apt / "sources.list").write_text(
        f"deb {mirror.url}/vendor stable tools\n"
        f"deb {mirror.url}/security stable-security main\n"
        f"deb {address} stable main\ndeb {address} stable-updates main\n"
    )
    mirror.answers["/debian" + POOL] = [404, DATA]
    assert fetch(SUM, origin.link, offline=True)["failure"]["unavailable"]
    assert "fetched" in fetch(SUM, origin.link)
    assert mirror.asked == ["/debian" + POOL] * 2 and origin.asked == []


@needs_apt
@pytest.mark.parametrize("direct", [False, True])
def test_apts_proxy_is_honoured(fetch, origin, mirror, direct):
    (fetch.apt / "sources.list").write_text(f"deb {origin.url}/snapshot stable main\n")
    (fetch.apt / "apt.conf").write_text(
        f'Acquire::http::Proxy "{mirror.url}";'
        + ('Acquire::HTTP::proxy::127.0.0.1 "DIRECT";' if direct else "")
    )
    mirror.answers[origin.link] = DATA
    assert "fetched" in fetch(SUM, origin.link, offline=True)
    assert (len(origin.asked), len(mirror.asked)) == ((1, 0) if direct else (0, 1))


@pytest.mark.parametrize("algorithm", ["md5", "sha1", "sha512"])
def test_other_checksums(fetch, origin, algorithm):
    assert "fetched" in fetch(hashlib.new(algorithm, DATA).hexdigest().upper(), origin.link)


@pytest.mark.parametrize(
    "checksum, fields, reason",
    [
        ("", {}, "has no checksum"),
        ("abc", {}, "'abc', is not"),
        ("", {"git": "repo.git", "commit": "--help"}, "'--help', is not a hash"),
        (SUM, {"job": {"version": 2}}, "different versions"),
    ],
)
def test_refusals_download_nothing(fetch, origin, checksum, fields, reason):
    failure = fetch(checksum, origin.link, **fields)["failure"]
    assert reason in failure["message"] and not failure["unavailable"]
    assert origin.asked == []


def test_an_unchecked_source_is_not_cached(fetch, origin):
    fetch("", origin.link, job={"require_checksum": False})
    assert fetch.staged() == {"README": "hello"} and fetch.cached() == []

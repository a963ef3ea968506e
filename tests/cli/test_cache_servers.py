"""Binary caches behind a web server and in a real registry, and all that goes wrong on the way."""

import base64
import itertools
import json
import signal
import threading
from urllib.parse import parse_qs, urlsplit

import pytest
from cache_servers import Front
from caching import assert_whole, assert_works, names
from fetching import self_signed

REPOSITORIES = (f"site/cache{number}" for number in itertools.count())


@pytest.fixture
def web(built):
    with Front(built.folder) as server:
        server.mirror = server.url
        yield server


@pytest.fixture
def empty(registry):
    with Front(registry) as server:
        server.mirror = f"oci+http://{server.address}/{next(REPOSITORIES)}"
        yield server


@pytest.fixture
def oci(built, empty):
    built.weft("buildcache", "push", "--update-index", empty.mirror, "app")
    return empty


@pytest.fixture(params=["web", "oci"])
def server(request):
    return request.getfixturevalue(request.param)


def archive_of_lib(built):
    """A pattern for its download: both kinds of cache have the same bytes."""
    return "GET .*" + built.copy_of_cache().archive("lib").name


def test_install(built, server):
    weft = built.user(server.mirror)
    weft("install", "--cache-only", "app")
    assert_works(weft)


def test_https_is_verified(built, tmp_path):
    context, certificate = self_signed(tmp_path)
    with Front(built.folder, context) as server:
        weft = built.user(server.url)
        assert "certificate" in weft("install", "--cache-only", "tool", status=1).stderr
        weft("install", "--cache-only", "tool", env={"SSL_CERT_FILE": str(certificate)})


def test_solves_do_not_keep_asking_a_server(built, web):
    weft = built.user(web.mirror)
    weft("spec", "app")
    web.asked.clear()
    assert weft("spec", "app").stdout.startswith("[b]")
    assert web.asked == []

    web.spoil("", lambda request: request.reply(401), 99)
    listing = weft("buildcache", "list", status=1)
    assert "app@1.0" in listing.stdout
    assert "cannot read the index of the mirror site" in listing.stderr


def test_a_server_that_hangs_is_waited_for_once(built, web):
    over = threading.Event()
    web.spoil("", lambda _: over.wait(60), 99)
    weft = built.user(web.mirror)
    weft("config", "add", "config:connect_timeout:2")
    assert "cannot read the index" in weft("spec", "tool").stderr
    web.asked.clear()
    assert "did not answer a moment ago" in weft("install", "tool").stderr
    assert web.asked == []
    over.set()


def test_a_mirror_of_sources_is_not_asked_for_each_package(built, tmp_path):
    with Front(tmp_path) as server:
        assert "warning" not in built.user(server.url)("install", "tool").stderr
    assert [path for _, path, _ in server.asked if "tool" in path] == []


def test_a_web_server_is_pushed_to_through_its_folder(built, tmp_path):
    with Front(tmp_path) as server:
        assert (
            "`push` folder" in built.weft("buildcache", "push", server.url, "tool", status=1).stderr
        )
        weft = built.user({"fetch": server.url, "push": str(tmp_path)})
        weft("install", "tool")
        weft("buildcache", "push", "--update-index", "site", "tool")
        weft("uninstall", "-y", "tool")
        assert weft("spec", "tool").stdout.startswith("[b]")


def dropped(request):
    request.close_connection = True


def broken_off(request):
    _, body, _ = request.true_answer()
    request.reply(200, body[: len(body) // 2], {"Content-Length": len(body)})
    request.close_connection = True


def truncated(request):
    request.reply(200, request.true_answer()[1][:-100])


def busy(request):
    request.reply(429, headers={"Retry-After": 1})


def unwell(request):
    request.reply(503)


FAULTS = [dropped, broken_off, truncated, busy, unwell]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_that_passes_is_retried(built, server, fault):
    lefts = [server.spoil(archive_of_lib(built), fault, 1)]
    if fault is not truncated:
        lefts.append(server.spoil("GET .*manifests.*/lib-1.0", fault, 1))
    weft = built.user(server.mirror)
    weft("install", "--cache-only", "app")
    assert not any(lefts)
    assert_works(weft)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_that_lasts_is_an_error_and_leaves_the_store_whole(built, web, fault):
    web.spoil(archive_of_lib(built), fault, 99)
    weft = built.user(web.mirror)
    assert "after several attempts" in weft("install", "--cache-only", "app", status=1).stderr
    assert names(weft) == set()
    assert_whole(weft)
    web.rules.clear()
    weft("install", "--cache-only", "app")
    assert_works(weft)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_install_that_is_ended_lists_nothing_without_its_dependencies(built, web, number):
    over = threading.Event()
    web.spoil(archive_of_lib(built), lambda _: over.wait(60), 1)
    weft = built.user(web.mirror)
    install = weft.start("install", "--cache-only", "app")
    assert any("app@1.0 unpack" in line for line in install.stderr)  # it did not wait for lib
    install.send_signal(number)
    install.communicate()
    over.set()
    assert names(weft) == set()
    weft("install", "--cache-only", "app")
    assert_works(weft)


@pytest.mark.parametrize("fault", [dropped, busy, unwell])
def test_a_push_is_retried(built, empty, fault):
    lefts = [empty.spoil(step, fault, 1) for step in ("POST", "PUT .*uploads", "PUT .*manifests")]
    built.weft("buildcache", "push", empty.mirror, "tool")
    assert not any(lefts)
    built.user(empty.mirror)("install", "--cache-only", "tool")


def test_a_push_that_fails_publishes_nothing(built, empty):
    empty.spoil("PUT .*uploads", unwell, 99)
    refusal = built.weft("buildcache", "push", empty.mirror, "tool", status=1).stderr
    assert "cannot push tool@1.0" in refusal
    assert "HTTP 503" in refusal
    assert not [path for method, path, _ in empty.asked if method == "PUT" and "manifests" in path]


def in_pages(request):
    if not urlsplit(request.path).path.endswith("/tags/list"):
        return False
    last = parse_qs(urlsplit(request.path).query).get("last", [""])[0]
    request.path = urlsplit(request.path).path
    tags = sorted(tag for tag in json.loads(request.true_answer()[1])["tags"] if tag > last)
    link = {"Link": f'<{request.path}?n=2&last={tags[1]}>; rel="next"'} if len(tags) > 2 else {}
    request.reply(200, json.dumps({"tags": tags[:2]}).encode(), link)
    return True


def listed(weft):
    return {node["name"] for node in json.loads(weft("buildcache", "list", "--json").stdout)}


def test_tags_are_read_page_by_page(built, empty):
    empty.rules.append(in_pages)
    built.weft("buildcache", "push", "--update-index", empty.mirror, "app")
    assert len({path for _, path, _ in empty.asked if "tags/list" in path}) > 2
    assert listed(built.user(empty.mirror)) >= {"app", "lib", "tool"}

    endless = {"Link": '<list>; rel="next"'}
    empty.rules.clear()
    empty.spoil("tags/list", lambda request: request.reply(200, b'{"tags": []}', endless), 99)
    assert "circle" in built.weft("buildcache", "update-index", empty.mirror, status=1).stderr


def test_an_index_that_lands_late_does_not_hide_another_push(built, empty):
    def overtake(request):
        built.weft("buildcache", "push", "--private", "--update-index", empty.mirror, "secret")
        request.reply(*request.true_answer())

    empty.spoil("PUT .*index.spack", overtake, 1)
    built.weft("buildcache", "push", "--update-index", empty.mirror, "tool")
    assert listed(built.user(empty.mirror)) == {"secret", "tool"}


def test_a_token_is_got_and_follows_no_redirect(built, empty, registry):
    basic = "Basic " + base64.b64encode(b"me:s3cret").decode()

    def guard(request):
        given = request.headers.get("Authorization")
        if request.path.startswith("/token?"):
            assert parse_qs(urlsplit(request.path).query)["scope"] == ["repository:a:pull,push"]
            request.reply(200 if given == basic else 401, b'{"token": "pass"}')
        elif given != "Bearer pass":
            challenge = (
                f'Bearer realm="{empty.url}/token",service="s",scope="repository:a:pull,push"'
            )
            request.reply(401, headers={"WWW-Authenticate": challenge})
        elif request.command == "GET" and "/blobs/" in request.path:
            request.reply(307, headers={"Location": storage.url + request.path})
        else:
            return False
        return True

    empty.rules.append(guard)
    weft = built.user(built.folder)
    weft("install", "tool")
    weft("mirror", "remove", "site")
    weft(
        "mirror",
        "add",
        "--oci-username",
        "me",
        "--oci-password-variable",
        "PASS",
        "site",
        empty.mirror,
    )
    with Front(registry) as storage:
        assert "set its variables" in weft("buildcache", "push", "site", "tool", status=1).stderr
        refusal = weft("buildcache", "push", "site", "tool", status=1, env={"PASS": "wr0ng"}).stderr
        assert "does not accept" in refusal
        assert "wr0ng" not in refusal
        weft("buildcache", "push", "site", "tool", env={"PASS": "s3cret"})
        weft("uninstall", "-y", "tool")
        weft("install", "--cache-only", "tool", env={"PASS": "s3cret"})
    assert {given for _, _, given in storage.asked} == {None}

"""Binary caches in folders: pushing, solving with them, relocation and signatures."""

import fcntl
import gzip
import hashlib
import json
import shutil
import tarfile

import cache_servers
import pytest
from caching import PLAIN, assert_whole, assert_works, names, output, prefix


def test_a_solve_reuses_the_cache_and_nothing_is_built(built):
    weft = built.user(built.folder)
    assert weft("spec", "app").stdout.startswith("[b]  app@1.0")
    assert weft("spec", "--fresh", "app").stdout.startswith(" -   app@2.0")
    done = weft("install", "app")
    assert " install\n" not in done.stderr
    assert_works(weft)
    assert names(weft) == {"app", "lib"}  # and not what only built them
    assert weft("find", "-x", "--format", "{name}").stdout == "app\n"
    assert f"LIB_DATA={prefix(weft, 'lib')}/share" in weft("load", "--sh", "app").stdout
    assert weft("logs", "app").stdout == built.weft("logs", "app").stdout


def test_what_was_unpacked_can_be_pushed_again_and_built_upon(built, tmp_path):
    middle = built.user(built.folder, padded_length=120)
    middle("install", "--cache-only", "lib")
    middle("install", "app@2.0")
    middle("buildcache", "push", "--update-index", tmp_path, "app")
    weft = built.user(tmp_path)
    weft("install", "--cache-only", "app")
    assert_works(weft)


def test_flags_choose_between_the_cache_and_the_source(built):
    weft = built.user(built.folder)
    refusal = weft("install", "--cache-only", "app@2.0", status=1).stderr
    assert "cannot install app/" in refusal
    assert names(weft) == set()
    weft(
        "install",
        "--include-build-deps",
        "--use-buildcache",
        "package:never,dependencies:only",
        "app",
    )
    assert names(weft) == {"app", "lib", "tool"}
    assert "tool@1.0 install" in weft("install", "--overwrite", "-y", "tool").stderr
    assert "tool@1.0 unpack" in weft("install", "--overwrite", "-y", "--cache-only", "tool").stderr
    weft("install", "--use-buildcache", "sometimes", "app", status=2)


def test_a_hash_is_found_with_an_index_and_a_spec_without(built, tmp_path):
    digest = built.weft("find", "--format", "{hash}", "lib").stdout.strip()
    weft = built.user(built.folder)
    weft("install", "--cache-only", f"/{digest[:7]}")
    assert names(weft) == {"lib"}

    built.weft("buildcache", "push", tmp_path, "app")
    weft = built.user(tmp_path)
    assert "[b]" not in weft("spec", "app@1.0").stdout
    weft("install", "--cache-only", "app@1.0")
    weft("buildcache", "update-index", "site")
    assert "app@1.0" in weft("buildcache", "list").stdout


@pytest.mark.parametrize(
    ("mirror", "reuse", "version"),
    [
        ({"binary": False}, True, "2.0"),
        ({"exclude_binary": ["app"]}, True, "2.0"),
        ({"include_binary": ["app@1", "lib"]}, True, "1.0"),
        ({}, {"from": [{"type": "local"}]}, "2.0"),
        ({}, {"from": [{"type": "buildcache"}]}, "1.0"),
        ({}, {"from": [{"type": "buildcache", "exclude": ["app"]}, {"type": "local"}]}, "2.0"),
    ],
)
def test_settings_keep_a_cache_out_of_solves(built, mirror, reuse, version):
    weft = built.user({"url": str(built.folder), **mirror})
    weft.configure("concretizer", {"reuse": reuse})
    assert weft("spec", "--format", "{version}", "app").stdout.strip() == version


def test_list_and_a_damaged_copy_of_the_index(built):
    weft = built.user(built.folder)
    assert weft("buildcache", "list", "lib").stdout.splitlines()[1:] == ["lib@1.0"]
    for copy in (built.top / "misc/binary-caches").glob("*.sqlite"):
        copy.write_text("rubbish" * 1000)
    assert [
        node["name"] for node in json.loads(weft("buildcache", "list", "--json", "app").stdout)
    ] == ["app"]


def test_push_skips_what_is_there_and_what_may_not_be_handed_on(built):
    cache = built.copy_of_cache()
    before = cache.archive("lib").read_bytes()
    cache.archive("lib").unlink()
    done = built.weft("buildcache", "push", cache.path, "app", "secret")
    assert "1 package pushed" in done.stderr
    assert "secret may not be redistributed" in done.stderr
    assert cache.archive("lib").read_bytes() == before
    built.weft("buildcache", "push", "--private", cache.path, "secret")
    assert cache.archive("secret").exists()
    assert (
        "no mirror is called" in built.weft("buildcache", "push", "sight", "app", status=1).stderr
    )


def test_an_environment_is_pushed_whole_and_autopush_pushes_what_is_built(built, tmp_path):
    weft = built.user()
    weft("mirror", "add", "--autopush", "--unsigned", "auto", tmp_path / "auto")
    (tmp_path / "spack.yaml").write_text("spack: {specs: [tool], view: false}")
    weft("-e", tmp_path, "install")
    weft("-e", tmp_path, "buildcache", "push", "-u", tmp_path / "whole")
    for cache in ("auto", "whole"):
        other = built.user({"url": str(tmp_path / cache), "signed": False})
        other("install", "--cache-only", "tool")


def test_autopush_takes_a_rebuild_and_may_have_nothing_to_do(built, tmp_path):
    weft = built.user({"url": str(tmp_path), "autopush": True, "exclude_binary": ["secret"]})
    assert "0 packages pushed" in weft("install", "secret").stderr
    weft("install", "tool")
    assert "1 package pushed" in weft("install", "--overwrite", "-y", "tool").stderr


def test_a_mirrors_filter_may_name_a_virtual(built, tmp_path, make_repo):
    repo = make_repo("virtual")
    repo.add("provider", PLAIN + 'provides("mpi")')
    mirror = {"url": str(tmp_path / "cache"), "exclude_binary": ["mpi"]}
    pusher, user = built.user(mirror), built.user(mirror)
    for weft in (pusher, user):
        weft.use(repo, built.repo)
    pusher("install", "provider")
    assert "0 packages pushed" in pusher("buildcache", "push", "site", "provider").stderr
    pusher.configure("mirrors", {"site": mirror["url"]})
    assert "1 package pushed" in pusher("buildcache", "push", "-u", "site", "provider").stderr
    assert "provider" not in user("buildcache", "list").stdout
    assert "from any mirror" in user("install", "--cache-only", "provider", status=1).stderr


def test_what_stands_on_a_developed_package_is_not_taken_from_a_cache(built, tmp_path, make_repo):
    repo = make_repo("dev")
    repo.add("above", PLAIN + 'depends_on("tool")')
    weft = built.user(tmp_path / "cache")
    weft.use(repo, built.repo)
    (tmp_path / "work").mkdir()
    spec = f"above ^tool dev_path={tmp_path}/work"
    weft("install", spec)
    weft("buildcache", "push", "site", "above")
    weft("uninstall", "-y", "above")
    assert "above@1.0 install" in weft("install", spec).stderr


def test_pushes_at_once_lose_nothing(built, tmp_path, make_repo):
    repo = make_repo("many")
    wanted = [f"p{number}" for number in range(6)]
    for name in wanted:
        repo.add(name, PLAIN + 'depends_on("tool", type="run")')
    weft = built.user(tmp_path / "cache")
    weft.use(repo, built.repo)
    weft("install", *wanted)
    pushes = [weft.start("buildcache", "push", "--update-index", "site", name) for name in wanted]
    assert [(push.communicate(), push.returncode)[1] for push in pushes] == [0] * len(wanted)
    listed = json.loads(weft("buildcache", "list", "--json").stdout)
    assert [node["name"] for node in listed] == [*wanted, "tool"]


def test_two_installs_at_once_unpack_each_package_once(built):
    weft = built.user(built.folder)
    both = [weft.start("install", "--cache-only", "app") for _ in range(2)]
    assert "".join(each.communicate()[1] for each in both).count("lib@1.0 unpack") == 1
    assert [each.returncode for each in both] == [0, 0]
    assert_works(weft)


def test_a_longer_root_takes_run_paths_and_scripts_but_no_string(built, tmp_path):
    weft = built.user(built.folder, padded_length=200)
    refusal = weft("install", "app", status=1).stderr
    assert "cannot relocate lib/libdata.so" in refusal
    assert "40 characters longer" in refusal
    assert "padded_length" in refusal
    assert names(weft) == set()

    weft("install", "--no-cache", "lib")
    weft("install", "--cache-only", "app")
    assert_works(weft)

    short = built.user()
    short("install", "app@1.0")
    short("buildcache", "push", "--only", "package", tmp_path, "app")
    weft("uninstall", "-y", "app")
    weft.configure("mirrors", {"short": str(tmp_path)})
    weft("install", "--cache-only", "app@1.0")
    assert (prefix(weft, "app") / "bin/script").read_text().startswith("#!/bin/sh ")
    assert_works(weft)


@pytest.mark.parametrize("length", [0, 200])
def test_an_interpreter_in_the_store_moves(built, tmp_path, make_repo, length):
    repo = make_repo("loader")
    body = """
    has_code = False
    version("1.0")
    def install(self, spec, prefix):
        copy("/bin/pwd", prefix.pwd)
        patchelf = Executable("patchelf")
        copy(patchelf("--print-interpreter", prefix.pwd, output=str).strip(), prefix.loader)
        patchelf("--set-interpreter", prefix.loader, prefix.pwd)
    """
    repo.add("loaded", body)
    builder, weft = (
        built.user(padded_length=120),
        built.user(tmp_path / "cache", padded_length=length),
    )
    builder.use(repo)
    weft.use(repo)
    builder("install", "loaded")
    builder("buildcache", "push", tmp_path / "cache", "loaded")
    builder("uninstall", "-y", "loaded")
    weft("install", "--cache-only", "loaded")
    assert output(prefix(weft, "loaded") / "pwd")


def unsigned(cache):
    cache.manifest_file("lib").write_text(json.dumps(cache.manifest("lib")))


def edited(cache):
    file = cache.manifest_file("lib")
    file.write_text(file.read_text().replace('"gzip"', '"none"'))


def by_a_stranger(cache):
    with cache_servers.keyring(cache.path / "k") as gpg:
        cache.manifest_file("lib").write_text(
            gpg("--clearsign", text=json.dumps(cache.manifest("lib")))
        )


def swapped(cache):
    shutil.copy(cache.manifest_file("tool"), cache.manifest_file("lib"))


def cut_short(cache):
    cache.archive("lib").write_bytes(cache.archive("lib").read_bytes()[:-9])


def overwritten(cache):
    cache.archive("lib").write_bytes(cache.archive("lib").read_bytes()[::-1])


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (unsigned, "it is not signed"),
        (edited, "its signature is wrong"),
        (by_a_stranger, "which is not trusted"),
        (swapped, "is another package"),
        (cut_short, "it ends after"),
        (overwritten, "does not match its checksum"),
    ],
)
def test_a_package_that_was_tampered_with_is_not_unpacked(built, spoil, words):
    cache = built.copy_of_cache()
    spoil(cache)
    weft = built.user(cache.path)
    refusal = weft("install", "--cache-only", "app", status=1).stderr
    assert words in refusal
    assert "lib@1.0 unpack" not in refusal
    assert names(weft) == set()
    assert_whole(weft)


def test_an_unsigned_package_is_built_instead_unless_it_is_allowed(built):
    cache = built.copy_of_cache()
    unsigned(cache)
    done = built.user(cache.path)("install", "lib")
    assert "it is not signed" in done.stderr
    assert "lib@1.0 install" in done.stderr
    built.user(cache.path)("install", "--cache-only", "--no-check-signature", "app")
    built.user({"url": str(cache.path), "signed": False})("install", "--cache-only", "app")


def test_checking_a_signature_waits_for_no_other_gpg(built, tmp_path):
    weft = built.user(built.folder)
    weft.env["WEFT_GNUPGHOME"] = str(tmp_path)
    weft("buildcache", "keys", "--install", "--trust")
    (tmp_path / "random_seed").write_bytes(bytes(600))  # gpg ignores one of any other size
    with (tmp_path / "random_seed").open("r+b") as seed:
        fcntl.lockf(seed, fcntl.LOCK_EX)
        weft("install", "--cache-only", "lib", timeout=60)
    assert names(weft) == {"lib"}


def test_a_later_mirror_serves_what_an_earlier_one_cannot(built):
    cache = built.copy_of_cache()
    edited(cache)
    weft = built.user()
    weft.configure("mirrors", {"bad": str(cache.path), "good": str(built.folder)})
    weft("install", "--cache-only", "lib")


def test_keys_are_made_published_trusted_and_forgotten(built, tmp_path):
    builder, weft = built.user(built.folder), built.user(tmp_path)
    builder("install", "tool")
    del builder.env["WEFT_GNUPGHOME"], weft.env["WEFT_GNUPGHOME"]
    try:
        assert (
            "no key to sign with"
            in builder("buildcache", "push", tmp_path, "tool", status=1).stderr
        )
        key = builder("gpg", "create", "--", "-A; $name", "a@localhost").stdout
        assert key.endswith(" -A; $name (signs binary packages) <a@localhost>\n")
        builder("buildcache", "push", tmp_path, "tool")
        assert weft("buildcache", "keys").stdout == f"{key.split()[0]} site\n"
        weft("install", "--cache-only", "tool", status=1)
        weft("buildcache", "keys", "--install", "--trust")
        weft("install", "--cache-only", "tool")
        assert (weft("gpg", "list").stdout, weft("gpg", "list", "--signing").stdout) == (key, "")
        weft("gpg", "untrust", "a@localhost")
        weft("install", "--cache-only", "--overwrite", "-y", "tool", status=1)

        builder("gpg", "export", "--secret", tmp_path / "secret")
        assert (tmp_path / "secret").stat().st_mode & 0o077 == 0
        weft("gpg", "trust", tmp_path / "secret")
        assert weft("gpg", "list", "--signing").stdout == key
    finally:
        for each in (builder, weft):
            cache_servers.stop_agent(each.home / "gpg")


@pytest.mark.parametrize(
    "entries",
    [
        [{"name": "{top}/" + "../" * 40 + "OUTSIDE/new"}],
        [{"name": "OUTSIDE/new"}],
        [{"name": "elsewhere/new"}],
        [
            {"name": "{top}/out", "type": tarfile.SYMTYPE, "linkname": "OUTSIDE"},
            {"name": "{top}/out/new"},
        ],
        [
            {"name": "{top}/out", "type": tarfile.SYMTYPE, "linkname": "OUTSIDE/new"},
            {"name": "{top}/out"},
        ],
        [
            {"name": "{top}/out", "type": tarfile.SYMTYPE, "linkname": "OUTSIDE"},
            {"name": "{top}/out/new", "type": tarfile.SYMTYPE, "linkname": "anything"},
        ],
        [{"name": "{top}/out", "type": tarfile.LNKTYPE, "linkname": "OUTSIDE/old"}],
        [{"name": "{top}/done", "text": "a second one"}],
    ],
)
def test_an_archive_cannot_reach_outside_its_prefix(built, tmp_path, entries):
    (tmp_path / "old").write_text("kept")
    cache = built.copy_of_cache()
    aimed = [
        {
            key: value.replace("OUTSIDE", str(tmp_path)) if isinstance(value, str) else value
            for key, value in fields.items()
        }
        for fields in entries
    ]
    cache.add_entries("tool", aimed)
    weft = built.user(cache.path)
    weft("install", "--cache-only", "tool", status=1)
    assert [(path.name, path.stat().st_nlink) for path in tmp_path.iterdir()] == [("old", 1)]
    assert names(weft) == set()
    assert_whole(weft)


def test_an_archive_brings_no_privilege_device_or_receipt(built, tmp_path):
    cache = built.copy_of_cache()
    cache.add_entries(
        "tool",
        [
            {"name": "{top}/su", "mode": 0o6777},
            {"name": "{top}/null", "type": tarfile.CHRTYPE, "devmajor": 1, "devminor": 3},
            {"name": "{top}/.weft", "type": tarfile.SYMTYPE, "linkname": str(tmp_path)},
            {"name": "{top}/.spack/weft/install.json", "text": '{"version": 99}'},
        ],
    )
    weft = built.user(cache.path)
    weft("install", "--cache-only", "tool", umask=0o022)
    assert (prefix(weft, "tool") / "su").stat().st_mode & 0o7777 == 0o755
    assert not (prefix(weft, "tool") / "null").exists()
    assert list(tmp_path.iterdir()) == []


def test_layout_2_is_read(built, tmp_path):
    """A cache as Spack 0.23 wrote them, whose nodes name their compiler."""
    cache, top = built.copy_of_cache(), tmp_path / "build_cache"
    node = json.loads(gzip.decompress(cache.spec("tool").read_bytes()))["spec"]["nodes"][0]
    del node["annotations"]
    node["compiler"] = {"name": "clang", "version": "14.0.6"}
    target = node["arch"]["target"]
    target = target if isinstance(target, str) else target["name"]
    arch = f"linux-{node['arch']['platform_os']}-{target}"
    stem = f"{arch}-clang-14.0.6-tool-1.0-{node['hash']}"
    archive = top / arch / "clang-14.0.6/tool-1.0" / f"{stem}.spack"
    archive.parent.mkdir(parents=True)
    shutil.copy(cache.archive("tool"), archive)
    document = {
        "spec": {"_meta": {"version": 4}, "nodes": [node]},
        "buildcache_layout_version": 2,
        "binary_cache_checksum": {"hash_algorithm": "sha256", "hash": cache.archive("tool").name},
    }
    (top / f"{stem}.spec.json.sig").write_text(built.gpg("--clearsign", text=json.dumps(document)))
    installs = {node["hash"]: {"spec": node, "in_buildcache": True}}
    index = json.dumps({"database": {"version": "7", "installs": installs}})
    (top / "index.json").write_text(index)
    (top / "index.json.hash").write_text(hashlib.sha256(index.encode()).hexdigest())
    (top / "_pgp").mkdir()
    (top / "_pgp/index.json").write_text('{"keys": {"ABCD": {}}}')
    (top / "_pgp/ABCD.pub").write_text(built.gpg("--armor", "--export"))

    with cache_servers.Front(tmp_path) as server:
        weft = built.user(server.url)
        del weft.env["WEFT_GNUPGHOME"]
        assert "tool@1.0" in weft("buildcache", "list").stdout
        weft("install", "--cache-only", f"/{node['hash']}", status=1)
        weft("buildcache", "keys", "-it")
        weft("install", "--cache-only", f"/{node['hash']}")
    assert (prefix(weft, "tool %clang@14") / "done").exists()
    assert not (weft.home / "gpg/S.gpg-agent").exists()

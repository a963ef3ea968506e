"""Writing recipes: create, checksum and edit."""

import subprocess
from pathlib import Path

import pytest
from fetching import INSTALL, Server, installed, sha256, tar

HELLO = {"hello.c": '#include <stdio.h>\nint main(void) { puts("hello"); }\n'}
RULES = "hello: hello.c ; $(CC) -o $@ $<\n"
CMAKE = """
    cmake_minimum_required(VERSION 3.10)
    project(hello)
    add_executable(hello hello.c)
    install(TARGETS hello DESTINATION bin)
"""
PROJECTS = {
    "top": ("CMakePackage", {**HELLO, "CMakeLists.txt": CMAKE}),
    "nested": ("CMakePackage", {"src/hello.c": HELLO["hello.c"], "src/CMakeLists.txt": CMAKE}),
    "autoreconf": (
        "AutotoolsPackage",
        {
            **HELLO,
            "configure.ac": """
                AC_INIT([hello], [1.0])
                AM_INIT_AUTOMAKE([foreign])
                AC_PROG_CC
                AC_CONFIG_FILES([Makefile])
                AC_OUTPUT
            """,
            "Makefile.am": "bin_PROGRAMS = hello\n",
        },
    ),
    "make": (
        "MakefilePackage",
        {
            **HELLO,
            "Makefile": f"CC = false\nPREFIX = /dev/null\n{RULES}"
            "install: ; install -D -t $(PREFIX)/bin hello\n",
        },
    ),
    "no-prefix": ("MakefilePackage", {**HELLO, "Makefile": f"{RULES}install: ; false\n"}),
    "script": ("Package", {"bin/hello": "#!/bin/sh\necho hello\n"}),
}


def recipe_of(repo, name):
    return repo.root / "packages" / name.replace("-", "_") / "package.py"


@pytest.mark.parametrize("name", PROJECTS)
def test_a_created_recipe_builds_as_it_stands(site, tarball, name):
    weft, repo = site
    base, files = PROJECTS[name]
    url, digest = tarball(f"{name}-1.2.3", files)
    archive = Path(url.removeprefix("file://"))
    weft("create", "--skip-editor", archive.name, cwd=archive.parent)
    text = recipe_of(repo, name).read_text()
    assert f"({base}):" in text
    assert f'version("1.2.3", sha256="{digest}")' in text
    archive.unlink()  # the cache has it
    weft("install", name)
    assert subprocess.check_output(installed(weft, name) / "bin/hello", text=True) == "hello\n"


@pytest.mark.parametrize(
    ("path", "files", "name", "expected"),
    [
        (
            "me/Tool_Kit/archive/refs/tags/v2.0.tar.gz",
            ["a.F90", "meson.build"],
            "tool-kit",
            'version("2.0"',
        ),
        ("Foo-Bar-0.1.tar.gz", ["Makefile.PL", "Makefile"], "perl-foo-bar", "(PerlPackage)"),
        ("num_py-3.1.tar.gz", ["setup.py", "x.cpp"], "py-num-py", '"py-setuptools"'),
        ("Rcpp_1.0-2.tar.gz", ["NAMESPACE", "configure"], "r-rcpp", 'version("1.0-2"'),
        ("7zip-src.tar.gz", ["a.f"], "7zip-src", '"fortran"'),
    ],
)
def test_create_guesses_from_a_url(site, path, files, name, expected):
    weft, _ = site
    server = Server()
    server.answers[f"/{path}"] = tar({f"top/{file}": "" for file in files})
    weft("create", "--skip-editor", f"{server.url}/{path}", env={"WEFT_OFFLINE": "0"})
    server.stop()
    folder = Path(weft("location", "-p", name).stdout.strip())  # so it loads
    assert expected in (folder / "package.py").read_text()


def test_create_needs_a_repository_and_replaces_nothing(weft, tmp_path):
    assert "repo create" in weft("create", "thing", status=1).stderr
    assert "Created the repository site;" in weft("repo", "create", tmp_path, "site").stderr
    root = tmp_path / "spack_repo/site"
    weft("create", "-r", root, "-t", "cmake", "thing", env={"VISUAL": "echo '# mine' >>"})
    recipe = root / "packages/thing/package.py"
    assert "Added the" in weft("repo", "add", root).stderr
    assert "You already have the" in weft("repo", "add", root).stderr
    assert "exists already" in weft("create", "thing", status=1).stderr
    assert "only autoreconf," in weft("create", "-f", "-t", "cmak", "thing", status=1).stderr
    assert "neither" in weft("create", "missing-1.0.tar.gz", status=1).stderr
    assert "cannot name" in weft("create", "-n", "../up", status=1).stderr
    assert recipe.read_text().endswith("# mine\n")
    weft("create", "-f", "--skip-editor", "-t", "bundle", "thing")
    weft("install", "thing")


def test_edit_opens_even_a_broken_recipe(weft, repo):
    file = repo.add("py-broken", "def oops(:")
    editor = {"VISUAL": "echo"}
    assert weft("edit", "py-broken", env=editor).stdout == f"{file}\n"
    assert weft("edit", "-b", "weft.cmake", env=editor).stdout.endswith("build_systems/cmake.py\n")
    assert "py-broken" in weft("edit", "py-brokn", env=editor, status=1).stderr


def test_checksum_adds_versions_in_order_and_verifies(weft, repo, tarball):
    digests = {v: tarball(f"lib-{v}", {"version": v})[1] for v in ("0.9", "1.0", "1.5", "1.10")}
    url, _ = tarball("lib-2.0", {"version": "2.0"})
    body = f"""
        url = "{url}"

        version("main", git="/nowhere", branch="main")
        # Why this one stays.
        version(
            "2.0", sha256="{"0" * 64}"
        )
        with default_args(deprecated=True):
            version("1.0", sha256="{digests["1.0"]}")
    """
    recipe = repo.add("lib", body)
    recipe.write_text(recipe.read_text() + "\n    " + INSTALL.replace("\n", "\n    "))
    recipe.write_bytes(b"\xef\xbb\xbf" + recipe.read_bytes().replace(b"\n", b"\r\n"))
    before = recipe.read_bytes().splitlines()

    assert (
        weft("checksum", "-l", "lib@:1").stdout
        == f'    version("1.10", sha256="{digests["1.10"]}")\n'
    )
    assert "lib-3.0" in weft("checksum", "-a", "lib", "1.5", "3.0", status=1).stderr
    messages = weft("checksum", "-a", "-b", "lib").stderr
    assert "added 2 versions" in messages and messages.count("warning") == 1
    assert f"2.0 has another checksum at {recipe}:9;" in messages
    after = recipe.read_bytes()
    assert after.count(b"\n") == after.count(b"\r\n")
    added = {v: f'    version("{v}", sha256="{digests[v]}")'.encode() for v in digests}
    block = before.index(b"    with default_args(deprecated=True):")
    before[block : block + 2] = [
        added["1.10"],
        added["1.5"],
        *before[block : block + 2],
        added["0.9"],
    ]
    assert after.splitlines() == before
    weft("install", "lib@1.5")

    assert weft("checksum", "--verify", "lib@:1").stdout.count("[=] Correct") == 4
    _, actual = tarball("lib-1.5", {"version": "changed"})  # the cache still has the right one
    assert f"[x] {actual}" in weft("checksum", "--verify", "lib", "1.5", status=1).stdout


def test_checksum_lists_a_page_and_offline_only_the_mirrors(weft, repo, tmp_path):
    server = Server()
    archives = {version: tar({"file": version}) for version in ("1.0", "1.1", "1.2")}
    links = ("lib-1.1.tar.gz", "lib-1.1.tar.gz.sig", "otherlib-9.tar.gz", "lib-1.3-doc.tar.gz")
    server.answers["/dist/"] = "".join(f'<a href="{link}">x</a>' for link in links).encode()
    server.answers["/dist/lib-1.1.tar.gz"] = archives["1.1"]
    repo.add("lib", f'url = "{server.url}/dist/lib-1.0.tar.gz"')
    mirror = tmp_path / "for lib%cce"
    (mirror / "lib").mkdir(parents=True)
    (mirror / "lib/lib-1.2.tar.gz").write_bytes(archives["1.2"])
    weft.configure("mirrors", {"site": str(mirror)})
    lines = [f'    version("{v}", sha256="{sha256(archives[v])}")' for v in ("1.2", "1.1")]
    assert weft("checksum", "lib").stdout.splitlines() == lines[:1]
    assert weft("checksum", "-a", "lib", env={"WEFT_OFFLINE": "0"}).stdout.splitlines() == lines
    server.stop()
    assert weft("versions", "lib").stdout.split() == ["1.2", "1.1"]

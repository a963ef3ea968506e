"""What packages.yaml lays over a recipe: `sources` and `package_attributes`."""

import hashlib
import textwrap

import pytest
from fetching import INSTALL, Origin, installed

SHA = "ab" * 32


@pytest.fixture
def app(repo):
    """app(*lines) writes a recipe that installs its whole source."""
    return lambda *lines: repo.add("app", "\n".join([*lines, INSTALL]))


@pytest.fixture
def lost(app):
    """A recipe whose downloads are gone."""
    app(
        'url = "http://127.0.0.1:9/app-1.0.tar.gz"',
        f'version("2.0", sha256="{SHA}", deprecated=True)',
        f'version("1.0", "{"0" * 32}")',
        "def url_for_version(self, version):\n    raise InstallError('not asked')",
    )


def sources(weft, *entries):
    weft.configure("packages", {"app": {"sources": entries}})


def hash_of(weft, spec="app"):
    return weft("spec", "--format", "{hash}", spec).stdout


def test_an_added_version_is_listed_solved_and_built(weft, lost, tarball):
    _, digest = tarball("app-1.10", {"file": "ten"})
    settings = weft.configure(
        "packages",
        f"""\
        packages:
          app:
            sources:
            - version: 1.10
              path: ../../sources/app-1.10.tar.gz
              sha256: {digest.upper()}
        """,
    )
    assert weft("versions", "app").stdout.split() == ["2.0", "1.10", "1.0"]
    page = " ".join(weft("info", "app").stdout.split())
    assert f"Preferred version: 1.10 {digest} from {settings}:4" in page
    weft("install", "app@1.5:")
    assert (installed(weft, "app@1.10") / "src/file").read_text() == "ten"


def test_a_version_keeps_its_standing_unless_that_is_set(weft, lost):
    def chosen(*entries):
        sources(weft, *entries)
        return weft("spec", "--format", "{version}", "app").stdout.strip()

    assert chosen({"version": "2.0", "sha256": SHA}) == "1.0"
    assert chosen({"version": "2.0", "sha256": SHA, "deprecated": False}) == "2.0"
    assert chosen({"version": "0.1", "sha256": SHA, "preferred": True}) == "0.1"


def test_the_bytes_enter_the_hash_and_the_address_does_not(weft, lost):
    hashes = [hash_of(weft)]
    for changed in (
        {},
        {"sha256": "cd" * 32},
        {"prepare": "true"},
        {"expand": False},
        {"url": "b"},
    ):
        sources(weft, {"version": "1.0", "url": "a", "sha256": SHA, **changed})
        hashes.append(hash_of(weft))
    assert len(set(hashes)) == 5 and hashes[-1] == hashes[1]


def test_the_higher_scope_gives_the_whole_source(weft, lost, tarball, tmp_path):
    url, digest = tarball("other", {"file": "higher"})
    sources(weft, {"version": "1.0", "git": "lower", "branch": "main", "prepare": "false"})
    (tmp_path / "packages.yaml").write_text(
        f"packages: {{app: {{sources: [{{version: 1.0, url: '{url}', sha256: '{digest}'}}]}}}}"
    )
    weft("-C", tmp_path, "install", "app")
    assert (installed(weft, "app") / "src/file").read_text() == "higher"


def test_a_checksum_alone_uses_the_recipes_url(weft, app, tarball):
    old, _ = tarball("app-1.0", {"file": "old"})
    _, digest = tarball("app-1.1", {"file": "new"})
    app(f'url = "{old}"')
    sources(weft, {"version": "1.1", "sha256": digest})
    weft("install", "app")
    assert (installed(weft, "app") / "src/file").read_text() == "new"


def test_a_source_is_prepared_before_it_is_patched(weft, app, tarball):
    url, digest = tarball("app-1.0", {"file.in": "text"})
    app('def patch(self):\n    filter_file("text", "patched", "file")')
    entry = {"version": "1.0", "url": url, "sha256": digest}
    sources(weft, {**entry, "prepare": ["false; true"]})
    message = weft("install", "app", status=1).stderr
    assert "`false; true` failed" in message and "packages.yaml:1" in message
    sources(weft, {**entry, "prepare": ["cd /", "cp file.in file"]})
    weft("install", "app")
    assert (installed(weft, "app") / "src/file").read_text() == "patched"


def test_wrong_bytes_name_the_setting(weft, lost, tarball):
    sources(weft, {"version": "1.0", "url": tarball("app", {"file": ""})[0], "sha256": SHA})
    message = weft("install", "app", status=1).stderr
    assert "the expected checksum" in message and "packages.yaml:1" in message


@pytest.mark.parametrize("whose", ["source", "recipe", "attribute"])
def test_a_branch_replaces_a_tarball_and_is_pinned(weft, app, tmp_path, whose):
    origin = Origin(tmp_path / "origin")
    git = {"git": str(origin.top)}
    app(f'git = "{origin.top if whose == "recipe" else "/gone"}"', f'version("1", sha256="{SHA}")')
    entry = {"version": "1", "branch": "main", "submodules": False}
    settings = {"sources": [{**entry, **git} if whose == "source" else entry]}
    settings["package_attributes"] = git if whose == "attribute" else {}
    weft.configure("packages", {"app": settings})
    weft("install", "app")
    assert (installed(weft, f"app commit={origin.first}") / "src/file").read_text() == "first"


def test_package_attributes_reach_the_fetch_and_the_build(weft, app, tarball, tmp_path):
    _, digest = tarball("app-1.0", {"file": "found"})
    app(
        'url = "http://127.0.0.1:9/app-1.0.tar.gz"',
        f'version("1.0", sha256="{digest}")',
        "def patch(self):\n    print((self.cores, self.parallel, self.flag, self.names))",
    )
    weft.configure(
        "packages",
        """
        packages:
          app:
            package_attributes:
              url: file://$TOP/sources/app-1.0.tar.gz
              cores: 4
              parallel: false
              flag: $ORIGIN/lib
              names: [a, b]
        """,
    )
    result = weft("install", "-v", "app", env={"TOP": str(tmp_path)})
    assert "(4, False, '$ORIGIN/lib', ['a', 'b'])" in result.stdout + result.stderr
    assert "ignores" not in result.stderr


@pytest.mark.parametrize(
    "text, line, message",
    [
        ("- url: a", 4, "'version' is missing"),
        ("- version: 1\n  url: a", 4, "'sha256' is missing"),
        ("- version: 1\n  sha256: abc", 5, "takes 64 hexadecimal digits"),
        ("- version: 1\n  sha265: abc", 5, "sha256"),
        (f"- version: 1\n  sha256: {SHA}\n  url: a\n  path: b", 7, "exclude each other"),
        ("- version: 1\n  git: a", 4, "needs a branch, a tag or a commit"),
        ("- version: 1\n  tag: a\n  url: b", 6, "not for a source from git"),
        ("- version: 1\n  commit: abc", 5, "takes 40 hexadecimal digits"),
        ("- version: git.main\n  tag: a", 4, "a plain version"),
        ("- {version: 1, tag: a}\n- {version: 1, tag: b}", 5, "a source already, on line 4"),
        ("  1.0: {tag: a}", 4, "takes a list"),
    ],
)
def test_a_mistake_is_placed(weft, lost, text, line, message):
    file = weft.configure(
        "packages", "packages:\n app:\n  sources:\n" + textwrap.indent(text, "  ")
    )
    error = weft("versions", "app", status=1).stderr
    assert f"{file}:{line}:" in error and message in error


def test_a_new_checksum_keeps_the_url_and_form_of_the_version(weft, app, tmp_path):
    installer = tmp_path / "odd-name.tar.gz"
    installer.write_text("no archive")
    app(f'version("1.0", sha256="{SHA}", url="{installer.as_uri()}", expand=False)')
    sources(weft, {"version": "1.0", "sha256": hashlib.sha256(b"no archive").hexdigest()})
    weft("install", "app")
    assert (installed(weft, "app") / "src/odd-name.tar.gz").read_text() == "no archive"

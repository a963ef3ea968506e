"""`weft repo`, on folders and on git repositories of this machine."""

import subprocess

import pytest

UPSTREAM = "https://github.com/spack/spack-packages"


class Origin:
    """A git repository laid out as spack-packages is."""

    def __init__(self, repo):
        self.repo = repo
        self.top = repo.root.parents[1]
        index = f"repo_index:\n  paths: [spack_repo/{repo.namespace}]\n"
        (self.top / "spack-repo-index.yaml").write_text(index)
        self.url = self.top.as_uri()
        self.git("init", "-b", "main")

    def git(self, *args):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *args], cwd=self.top, text=True).strip()

    def release(self, version, tag=None):
        self.repo.add("app", f'version("{version}")')
        self.git("add", ".")
        self.git("commit", "-m", version)
        if tag:
            self.git("tag", tag)
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def origin(make_repo):
    return Origin(make_repo("builtin"))


def namespaces(weft):
    return weft("repo", "list", "--namespaces").stdout.split()


def version(weft):
    return weft("versions", "app").stdout.strip()


def test_the_last_added_is_searched_first(weft, make_repo):
    for name in ("one", "two"):
        repo = make_repo(name)
        repo.add("app", f'version("1.{name}")')
        weft("repo", "add", repo.root)
    assert namespaces(weft) == ["two", "one", "weft"]
    assert weft("repo", "list").stdout.splitlines()[0].split() == [
        *("[+]", "two", "v2.2", str(repo.root))
    ]
    assert version(weft) == "1.two"
    assert weft("versions", "one.app").stdout.strip() == "1.one"
    weft("repo", "rm", repo.root)
    assert version(weft) == "1.one"
    assert "repos::" in weft("repo", "remove", "weft", status=1).stderr
    assert "no repository" in weft("repo", "remove", "two", status=1).stderr


def test_a_namespace_is_taken_only_once(weft, repo, make_repo):
    weft("repo", "add", repo.root)
    twin = make_repo("twin")
    (twin.root / "repo.yaml").write_text("repo: {namespace: test, api: v2.0}")
    assert "same namespace" in weft("repo", "add", "--name", "twin", twin.root, status=1).stderr
    assert namespaces(weft) == ["test", "weft"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("repo:\n  api: v2.2\n", "namespace"),
        ("repo:\n  namespace: a b\n", "repo.yaml:2"),
        ("repo:\n  namespace: a\n  api: 2.2\n", "repo.yaml:3"),
        ("repo:\n  namespace: a\n  api: v3.0\n", "newer weft"),
        ("repo:\n  namespace: weft\n", "embedded"),
        ("repo: [", "repo.yaml"),
        ("", "repo"),
    ],
)
def test_a_wrong_repo_yaml_is_refused(weft, tmp_path, text, words):
    (tmp_path / "repo.yaml").write_text(text)
    assert words in weft("repo", "add", tmp_path, status=1).stderr
    assert namespaces(weft) == ["weft"]


def test_a_repository_that_has_gone_can_be_listed_and_removed(weft, repo):
    (repo.root / "repo.yaml").unlink()
    assert "weft repo remove test" in weft("list", status=1).stderr
    assert weft("repo", "list").stdout.startswith("[-]")
    weft("repo", "remove", "test")
    weft("list")


def test_the_old_layout(weft, tmp_path):
    root = tmp_path / "old"
    recipes = {
        "py-base": "class PyBase(AutotoolsPackage):\r\n    version('1')\r\n",
        "7up": "from spack.pkg.old.py_base import PyBase\nclass _7up(PyBase):\n    version('2')",
    }
    for name, text in recipes.items():
        (root / "packages" / name).mkdir(parents=True)
        (root / "packages" / name / "package.py").write_text(
            f"\ufefffrom spack.package import *\n{text}", newline=""
        )
    (root / "repo.yaml").write_text("\ufeffrepo:\r\n  namespace: old\r\n")
    weft("repo", "add", root)
    assert weft("list", "-r", "old").stdout.split() == ["7up", "py-base"]
    assert weft("versions", "7up").stdout.split() == ["2", "1"]


def test_a_nested_namespace_with_its_own_subdirectory(weft, tmp_path):
    root = tmp_path / "spack_repo/site/hpc"
    (root / "recipes/_7up").mkdir(parents=True)
    (root / "repo.yaml").write_text("repo: {namespace: site.hpc, api: v2.0, subdirectory: recipes}")
    (root / "numbers.py").write_text("V = '4'")
    (root / "recipes/_7up/package.py").write_text(
        "from spack.package import *\nfrom spack_repo.site.hpc.numbers import V\n"
        "class _7up(Package):\n    version(V)"
    )
    weft("repo", "add", root)
    assert weft("versions", "site.hpc.7up").stdout.split() == ["4"]


def test_check_warns_of_what_was_hardly_meant(weft, repo):
    file = repo.add("lib", 'version("2.0.0-rc1")\nversion("2.0.0")\nversion("2.0.0-preview.1")')
    repo.add("py-x").parent.rename(repo.root / "packages/py-x")
    result = weft("repo", "check")
    assert f"{file}:7: 2.0.0-preview.1 counts as newer than 2.0.0" in result.stderr
    assert "py-x: this recipe is ignored" in result.stderr
    assert result.stderr.count("warning") == 2
    assert weft("versions", "lib").stdout.split() == ["2.0.0-preview.1", "2.0.0", "2.0.0-rc1"]


def test_check_warns_of_names_that_nothing_declares(weft, repo):
    repo.add("mpich", 'version("1")\nprovides("mpi")')
    file = repo.add(
        "app",
        'variant("shared", default=True)\n'
        'for v in "12": depends_on("mpihc", when=f"@{v}")\n'
        'depends_on("mpi", when="+mpi")\n'
        'conflicts("@1", when="~shard")\n'
        'depends_on("mpi", when="+shared ^mpich+other")',
    )
    assert weft("repo", "check").stderr.splitlines() == [
        f"warning: {file}:6: no repository has the dependency 'mpihc'; did you mean mpich?",
        f"warning: {file}:7: this never applies: app has no variant 'mpi'",
        f"warning: {file}:8: this never applies: app has no variant 'shard'; did you mean shared?",
    ]
    repo.add("many", 'for i in range(8): depends_on(f"absent{i}")')
    (summary,) = weft("repo", "check").stderr.splitlines()
    assert "test: 11 directives" in summary
    assert weft("-v", "repo", "check").stderr.count("warning: ") == 11


def test_a_checkout_is_used_where_it_is(weft, origin):
    origin.release("1")
    weft("repo", "add", origin.top)
    origin.repo.add("app", 'version("2")')
    assert version(weft) == "2"
    assert "is a folder" in weft("repo", "update", "builtin", status=1).stderr


def test_a_clone_moves_only_on_update_and_keeps_its_place(weft, origin, make_repo):
    first = origin.release("1", tag="v1")
    weft("repo", "add", origin.url)
    weft("repo", "add", make_repo("site").root)
    origin.release("2")
    assert version(weft) == "1"
    weft("repo", "update")
    assert version(weft) == "2"
    for ref in (["--tag", "v1"], ["--commit", first], ["--commit", first[:8]]):
        weft("repo", "update", "builtin", *ref)
        weft("repo", "update")
        assert version(weft) == "1"
        weft("repo", "update", "builtin", "--branch", "main")
        assert version(weft) == "2"
    weft("repo", "update", "builtin", "--tag", "absent", status=1)
    assert version(weft) == "2"
    assert namespaces(weft) == ["site", "builtin", "weft"]


@pytest.mark.parametrize("place", ["repos/builtin", "var/spack/repos/builtin"])
def test_a_commit_from_before_there_was_an_index(weft, origin, place):
    (origin.top / "spack-repo-index.yaml").rename(origin.top / "later")
    recipe = origin.top / place / "packages/app/package.py"
    recipe.parent.mkdir(parents=True)
    recipe.write_text("from spack import *\nclass App(Package):\n    version(0.1)\n")
    (origin.top / place / "repo.yaml").write_text("repo:\n  namespace: builtin\n")
    old = origin.release("1.0")
    (origin.top / "later").rename(origin.top / "spack-repo-index.yaml")
    origin.release("2.0")

    weft("repo", "add", "--commit", old, origin.url)
    assert version(weft) == "0.1"
    weft("repo", "update", "builtin", "--branch", "main")
    assert version(weft) == "2.0"


def test_a_clone_is_trusted_until_someone_moves_it(weft, origin, tmp_path):
    origin.release("1")
    clone = tmp_path / "clone"
    weft("repo", "add", origin.url, clone)
    assert version(weft) == "1"
    file = clone / "spack_repo/builtin/packages/app/package.py"
    file.write_text(file.read_text().replace('"1"', '"5"'))
    assert version(weft) == "1"
    origin.git("-C", clone, "checkout", "-b", "mine")
    assert version(weft) == "5"


def test_a_clone_in_the_settings_is_made_on_first_use(weft, origin):
    origin.release("1", tag="v1")
    origin.release("2")
    weft.configure("repos", {"site": {"git": origin.url, "tag": "v1"}})
    assert version(weft) == "1"


def test_upstream_is_added_at_its_release_and_moves_to_the_next(weft, origin):
    assert "offline" in weft("repo", "add", "spack-packages", status=1).stderr
    assert namespaces(weft) == ["weft"]

    weft.env.update(
        GIT_CONFIG_COUNT="1",
        GIT_CONFIG_KEY_0=f"url.{origin.url}.insteadOf",
        GIT_CONFIG_VALUE_0=UPSTREAM,
    )
    for number, tag in enumerate(["v2026.06.0", "v2026.11.0", "v2027.01.0-rc1"], 1):
        origin.release(str(number), tag)
    weft("repo", "add", "spack-packages")
    assert (namespaces(weft), version(weft)) == (["builtin", "weft"], "1")
    weft("repo", "update")
    assert version(weft) == "2"


def test_the_folder_that_create_was_given_can_be_added(weft, tmp_path):
    for namespace in ("site", "lab"):
        weft("repo", "create", tmp_path / "recipes", namespace)
    weft("repo", "add", tmp_path / "recipes")
    assert weft("repo", "list", "--namespaces").stdout.split()[:2] == ["lab", "site"]

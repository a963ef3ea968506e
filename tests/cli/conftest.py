"""Fixtures for tests that drive the real program, named by $WEFT_BINARY."""

import hashlib
import io
import json
import os
import signal
import subprocess
import tarfile
import textwrap
from pathlib import Path

import cache_servers
import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("WEFT_BINARY", ROOT / "build/bin/weft")).resolve()

# A test runner in the background ignores SIGINT, and its children would too.
signal.signal(signal.SIGINT, signal.default_int_handler)
os.environ.pop("SPACK_DISABLE_LOCAL_CONFIG", None)


class Weft:
    """The program, with a WEFT_HOME of its own."""

    def __init__(self, home):
        self.binary = BINARY
        self.home = home
        self.scope = home / "config"
        self.scope.mkdir(parents=True)
        self.env = {**os.environ, "WEFT_HOME": str(home), "WEFT_OFFLINE": "1", "NO_COLOR": "1"}
        self.env["WEFT_SYSFS"] = str(home / "sys")  # this machine's own hardware would get warnings

    def __call__(self, *args, status=0, env=None, **options):
        """Run to the end and check the exit status, unless `status` is None."""
        result = subprocess.run(
            [self.binary, *map(str, args)],
            env={**self.env, **(env or {})},
            capture_output=True,
            text=True,
            **{"timeout": 300, "input": "", "cwd": self.home, **options},
        )
        assert status in (None, result.returncode), result.stdout + result.stderr
        return result

    def start(self, *args, **options):
        """Start without waiting."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
        return subprocess.Popen(
            [self.binary, *map(str, args)], text=True, **{"env": self.env, **pipes, **options}
        )

    def configure(self, section, body):
        """Write a section of the user's settings: whole YAML text, or the data under its key."""
        path = self.scope / f"{section}.yaml"
        text = textwrap.dedent(body) if isinstance(body, str) else json.dumps({section: body})
        path.write_text(text)
        return path

    def use(self, *repos, embedded=True):
        """Search these repositories first, in this order."""
        entries = {repo.namespace: str(repo.root) for repo in repos}
        self.configure("repos", f"repos{':' if embedded else '::'} {json.dumps(entries)}\n")


class Repo:
    """A repository of recipes in Spack's present layout."""

    def __init__(self, parent, namespace):
        self.namespace = namespace
        self.root = parent / "spack_repo" / namespace
        (self.root / "packages").mkdir(parents=True)
        (self.root / "repo.yaml").write_text(f"repo:\n  namespace: {namespace}\n  api: v2.2\n")

    def add(self, name, body='version("1.0")', base="Package", imports=""):
        """Write a recipe whose class has this body, and return its file."""
        title = "".join(part.capitalize() for part in name.split("-"))
        path = self.root / "packages" / name.replace("-", "_") / "package.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(
            f"from spack.package import *\n{imports}\n\nclass {title}({base}):\n"
            + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
            + "\n"
        )
        return path


@pytest.fixture
def weft(tmp_path):
    return Weft(tmp_path / "home")


@pytest.fixture
def make_repo(tmp_path):
    """make_repo("site") is an empty repository that weft does not know of yet."""
    return lambda namespace: Repo(tmp_path / "repos", namespace)


@pytest.fixture
def repo(weft, make_repo):
    """An empty repository, namespace `test`, that `weft` searches before the embedded one."""
    made = make_repo("test")
    weft.use(made)
    return made


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """`weft` and `repo`, for the tests of a file that share what is costly to install."""
    folder = tmp_path_factory.mktemp("site")
    program, made = Weft(folder / "home"), Repo(folder, "test")
    program.use(made)
    return program, made


@pytest.fixture
def tarball(tmp_path):
    """tarball("app-1.0", {"configure": "#!/bin/sh"}) gives an archive's URL and SHA-256."""

    def make(name, files):
        path = tmp_path / "sources" / f"{name}.tar.gz"
        path.parent.mkdir(exist_ok=True)
        with tarfile.open(path, "w:gz") as archive:
            for file, text in files.items():
                data = textwrap.dedent(text).lstrip("\n").encode()
                entry = tarfile.TarInfo(f"{name}/{file}")
                entry.size = len(data)
                entry.mode = 0o755 if data.startswith(b"#!") else 0o644
                archive.addfile(entry, io.BytesIO(data))
        return path.as_uri(), hashlib.sha256(path.read_bytes()).hexdigest()

    return make


@pytest.fixture(scope="session")
def scenario_cache(tmp_path_factory):
    """For Scenario.lay_out."""
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    from caching import Site  # which imports this file

    top = tmp_path_factory.mktemp("b")
    with cache_servers.keyring(top / "keys") as gpg:
        yield Site(top, gpg)


@pytest.fixture(scope="session")
def registry(tmp_path_factory):
    with cache_servers.registry(tmp_path_factory.mktemp("registry") / "root") as port:
        yield port

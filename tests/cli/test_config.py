"""`weft config`, and includes that need Python, a server or git."""

import functools
import hashlib
import http.server
import json
import subprocess
import threading

import pytest


def get(weft, section, *before, **options):
    return json.loads(weft(*before, "config", "get", "--json", section, **options).stdout)[section]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_edits_keep_comments_and_layout(weft, newline):
    before = """\ufeff# André's
packages:
    all:
        target: [zen3]  # the login nodes
    # slow to build
    llvm:
        buildable: true  # for now
        version:
        - 1.10
"""
    path = write(weft.scope / "packages.yaml", before.replace("\n", newline))
    for setting in ("all:target:zen4", "llvm:buildable:false", "llvm:version:1.20"):
        weft("config", "add", f"packages:{setting}")
    after = before.replace("[zen3]", "[zen4, zen3]").replace("true", "false")
    after = after.replace("- 1.10", '- "1.20"\n        - 1.10')
    assert path.read_bytes().decode() == after.replace("\n", newline)
    weft("config", "remove", "packages:all:target:zen4")
    weft("config", "rm", "packages:llvm:version:1.20")
    weft("config", "add", "packages:llvm:buildable:true")
    assert path.read_bytes().decode() == before.replace("\n", newline)


@pytest.mark.parametrize(
    ("setting", "text"),
    [
        ("config:build_jobs:8", "config:\n  build_jobs: 8\n"),
        ("mirrors:site:http://127.0.0.1:80/m", "mirrors:\n  site: http://127.0.0.1:80/m\n"),
        ("packages:gcc:require:@12:", 'packages:\n  gcc:\n    require: "@12:"\n'),
        ("packages:all:target::zen3", "packages:\n  all:\n    target::\n      - zen3\n"),
    ],
)
def test_what_is_added_can_be_removed(weft, setting, text):
    path = weft.scope / f"{setting.split(':')[0]}.yaml"
    weft("config", "add", setting)
    assert path.read_text() == text
    weft("config", "remove", setting)
    assert path.read_text() == ("packages:\n  all:\n    target:: []\n" if "::" in setting else "")
    assert "has no" in weft("config", "remove", setting, status=1).stderr


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("config:build_jobs:many", "takes a whole number"),
        ("config:build_job:4", "did you mean build_jobs?"),
        ("confg:build_jobs:4", "did you mean config?"),
        ("config:build_jobs", "takes keys and values"),
        ("packages:zlib:require:[unclosed", "not valid YAML"),
        ("include:missing", "cannot include"),
    ],
)
def test_a_bad_setting_changes_nothing(weft, setting, message):
    path = write(weft.scope / "config.yaml", "config: {}\n")
    assert message in weft("config", "add", setting, status=1).stderr
    assert list(weft.scope.glob("*.yaml")) == [path]
    assert path.read_text() == "config: {}\n"


def test_a_file_is_added_whole_or_not_at_all(weft, tmp_path):
    file = write(tmp_path / "more.yaml", "config: {build_jobs: 3}\nconcretizer: {reuse: maybe}\n")
    weft("config", "add", "-f", file, status=1)
    assert get(weft, "config")["build_jobs"] == "16"
    write(file, file.read_text().replace("maybe", "false"))
    weft("config", "add", "-f", file)
    assert (get(weft, "config")["build_jobs"], get(weft, "concretizer")["reuse"]) == ("3", False)


def test_in_an_environment_the_manifest_is_changed(weft, tmp_path, make_repo):
    text = "spack:\n  # roots\n  specs: [zlib]\n"
    manifest = write(tmp_path / "env/spack.yaml", text)
    inside = functools.partial(weft, "-e", manifest.parent)
    inside("config", "add", "config:build_jobs:2")
    inside("config", "--scope", "user", "add", "config:connect_timeout:5")
    inside("repo", "add", make_repo("site").root)
    assert manifest.read_text().startswith(text + "  config:\n    build_jobs: 2\n  repos:\n")
    assert inside("config", "scopes").stdout.split() == ["env", "user", "defaults"]
    blame = [line.split() for line in inside("config", "blame", "config").stdout.splitlines()]
    assert [f"{manifest}:5", "build_jobs:", "2"] in blame
    assert [f"{weft.scope}/config.yaml:2", "connect_timeout:", "5"] in blame
    assert ["defaults", "install_tree:"] in blame
    inside("config", "remove", "config:build_jobs")
    inside("repo", "remove", "site")
    assert manifest.read_text() == text + "  repos:\n"


def test_edit_opens_a_file_even_if_it_is_broken(weft, tmp_path):
    include = write(weft.scope / "include.yaml", "include: [")
    editors = {"SPACK_EDITOR": "", "VISUAL": "echo 'include: []' >", "EDITOR": "false"}
    weft("config", "edit", "include", env=editors)
    assert include.read_text() == "include: []\n"

    manifest = write(tmp_path / "it's $(odd)/spack.yaml", "spack: {specs: [")
    inside = functools.partial(weft, "-e", manifest.parent, "config")
    inside("edit", env={**editors, "VISUAL": "", "EDITOR": "echo ']}' >>"})
    assert manifest.read_text() == "spack: {specs: []}\n"
    printed = inside("--scope", "user", "edit", "--print-file", "mirrors").stdout
    assert printed == f"{weft.scope}/mirrors.yaml\n"

    assert "exit status 1" in inside("edit", env={**editors, "VISUAL": ""}, status=1).stderr
    assert "name a section" in weft("config", "edit", env=editors, status=2).stderr
    assert "no environment" in weft("-e", tmp_path, "config", "edit", env=editors, status=1).stderr


def test_python_evaluates_the_conditions_that_weft_cannot(weft):
    write(weft.scope / "a.yaml", "config: {build_jobs: 3}")
    for when, jobs in [("re.match('li', platform)", "3"), ("len(str(arch.os)) < 1", "16")]:
        weft.configure("include", [{"path": "a.yaml", "when": when}])
        assert get(weft, "config")["build_jobs"] == jobs
    weft.configure("include", [{"path": "a.yaml", "when": "platfrom == 'linux'"}])
    assert "NameError" in weft("config", "get", status=1).stderr


def test_a_file_from_a_url_is_checked_and_then_kept(weft, tmp_path):
    file = write(tmp_path / "served/site.yaml", "config: {build_jobs: 3}")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=file.parent)
    online = {"WEFT_OFFLINE": "", "no_proxy": "127.0.0.1"}
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/site.yaml"
        digest = hashlib.sha256(file.read_bytes()).hexdigest()
        weft.configure("include", [{"path": url, "sha256": "0" * 64}])
        assert digest in weft("config", "get", env=online, status=1).stderr
        weft.configure("include", [{"path": url, "sha256": digest}])
        assert "offline" in weft("config", "get", status=1).stderr
        assert get(weft, "config", env=online)["build_jobs"] == "3"
        server.shutdown()
    assert get(weft, "config")["build_jobs"] == "3"


def test_paths_of_a_git_repository_are_included(weft, tmp_path):
    source = write(tmp_path / "git/a.yaml", "config: {build_jobs: 3}").parent
    write(source / "b/config.yaml", "config: {build_jobs: 4, connect_timeout: 4}")
    for words in ("init -qb main", "add .", "-c user.name=a -c user.email=a@a commit -qm a"):
        subprocess.run(["git", *words.split()], cwd=source, check=True)
    weft.configure("include", [{"git": str(source), "branch": "main", "paths": ["a.yaml", "b"]}])
    config = get(weft, "config")
    assert (config["build_jobs"], config["connect_timeout"]) == ("3", "4")


def test_spacks_settings_are_adopted_and_its_folders_left_alone(weft, tmp_path, make_repo):
    theirs = tmp_path / "theirs"
    root, user = theirs / "spack", theirs / "user"
    write(root / "etc/spack/mirrors.yaml", "mirrors: {near: ../mirror, own: $spack/mirror}")
    write(root / "etc/spack/config.yaml", f"config: {{install_tree: {root}/opt, build_jobs: 2}}")
    write(user / "config.yaml", f"config: {{misc_cache: {user}/cache, build_jobs: 3}}")
    write(user / "modules.yaml", f"modules: {{default: {{roots: {{tcl: {user}/tcl}}}}}}")
    repo = make_repo("site")
    repo.add("app", imports="from spack_repo.site.helper import *")
    write(repo.root / "helper.py", "")
    write(user / "recipes/.git/HEAD", "")
    repo.root.parent.rename(user / "recipes/spack_repo")
    clone = {"git": "/gone", "destination": "recipes", "paths": ["spack_repo/site"]}
    write(user / "repos.yaml", json.dumps({"repos:": {"site": clone}}))
    before = contents(theirs)

    env = {"SPACK_USER_CONFIG_PATH": str(user), "SPACK_SYSTEM_CONFIG_PATH": str(theirs / "none")}
    for _ in range(2):
        told = weft("config", "import-spack", root, env=env).stderr
    assert f"{user}/config.yaml:1: config:misc_cache" in told
    assert (weft.scope / "include.yaml").read_text() == "include:\n  - from-spack\n"
    assert get(weft, "mirrors") == {"near": f"{root}/etc/mirror", "own": f"{root}/mirror"}
    config = get(weft, "config")
    assert (config["build_jobs"], config["install_tree"]["root"]) == ("3", f"{weft.home}/store")
    assert "roots" not in get(weft, "modules")["default"]
    assert weft("list").stdout.split() == ["app"]
    assert "leaves it alone" in weft("repo", "update", status=1).stderr
    assert contents(theirs) == before


def test_a_setting_on_the_command_line_is_above_every_scope(weft, tmp_path):
    write(tmp_path / "site/config.yaml", "config: {build_jobs: 2, connect_timeout: 7}")
    write(tmp_path / "env/spack.yaml", "spack: {config: {build_jobs: 3}}")
    words = ["-c", "config:build_jobs:4", "--config=config:build_jobs:5"]
    words += ["-C", tmp_path / "site", "-e", tmp_path / "env"]
    config = get(weft, "config", *words)
    assert (config["build_jobs"], config["connect_timeout"]) == ("5", "7")
    blamed = weft(*words, "config", "blame", "config").stdout
    assert "--config:2 build_jobs: 5" in " ".join(blamed.split())
    assert weft(*words, "config", "scopes", "-p").stdout.split()[:3] == [
        *["--config"] * 2,
        "command",
    ]


def test_a_setting_on_the_command_line_joins_or_replaces_a_list(weft):
    weft.configure("packages", {"app": {"version": ["1"]}})
    assert get(weft, "packages", "-c", "packages:app:version:2")["app"]["version"] == ["2", "1"]
    assert get(weft, "packages", "-c", "packages:app:version::2")["app"]["version"] == ["2"]
    assert get(weft, "packages", "-c", "packages:app:version-:2")["app"]["version"] == ["1", "2"]


def test_add_reads_the_mark_on_a_key(weft):
    for setting in ("version-:[1]", "version-:[2, 3]", "version+:4"):
        weft("config", "add", f"packages:app:{setting}")
    assert get(weft, "packages")["app"]["version"] == ["4", "1", "2", "3"]


def test_a_scope_above_hides_no_bad_value_from_add(weft):
    words = ["-c", "config:build_jobs:4", "config", "add", "config:build_jobs:many"]
    assert "nothing is changed" in weft(*words, status=1).stderr
    weft("find")


def test_a_setting_on_the_command_line_steers_a_solve_and_reaches_scripts(weft, repo):
    repo.add("app", 'version("2")\nversion("1")')
    (weft.home / "fit.yaml").write_text("the working folder is no scope")
    words = ["-c", "packages:app:require:['@1']"]
    assert weft(*words, "spec", "--format", "{version}", "app").stdout == "1\n"
    assert weft(*words, "python", "-c", "print(weft.solve('app').version)").stdout == "1\n"
    assert "--config:1" in weft(*words, "spec", "app@2", status=1).stderr


@pytest.mark.parametrize(
    ("setting", "words", "message"),
    [
        ("config", "find", "'config' gives no key a value"),
        ("confg:build_jobs:1", "find", "--config:1:1: unknown section 'confg'"),
        ("config:build_jobs:many", "find", "--config:1:1: 'build_jobs' takes"),
        ("config:install_tree:root:store", "find", "'store' is relative to no file"),
        ("config:stage_name:{name}-{hash}", "find", 'in quotes: "{name}-{hash}"'),
        ("include:/etc", "find", "-c cannot include"),
        ("config:build_jobs:1", "config add --scope=--config config:ccache:true", "in no file"),
        ("config:build_jobs:1", "config edit --scope=--config config", "in no file"),
        ("repos:mine:/absent", "repo remove mine", "in no file"),
    ],
)
def test_a_setting_on_the_command_line_is_checked_and_never_written(weft, setting, words, message):
    before = contents(weft.home)
    assert message in weft("-c", setting, *words.split(), status=1).stderr
    assert contents(weft.home) == before

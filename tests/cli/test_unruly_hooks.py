"""Recipes whose hooks run a program that prints, or end with `tty.die`."""

INSTALLS = """
has_code = False
version("1.0")
def install(self, spec, prefix):
    touch(prefix.file)
"""


def hook(name, *lines, parameters="env"):
    return f"def {name}(self, {parameters}):\n" + "".join(f"    {line}\n" for line in lines)


NOISE = 'Executable("/bin/echo")("hubbub")'


def test_noise_stays_out_of_a_build_environment(weft, repo):
    repo.add("app", INSTALLS + hook("setup_build_environment", NOISE))
    assert "hubbub" not in weft("build-env", "app").stdout


def test_noise_stays_out_of_a_run_environment(weft, repo, tmp_path):
    sets = hook("setup_run_environment", NOISE, 'env.set("WORD", "heard")')
    repo.add("app", INSTALLS + sets)
    weft.configure(
        "packages", {"app": {"externals": [{"spec": "app@1.0", "prefix": str(tmp_path)}]}}
    )
    weft("install", "app")
    assert "heard" in weft("load", "--sh", "app").stdout


def test_noise_stays_out_of_a_list_of_sources(weft, repo, tarball):
    url, sha256 = tarball("app-1.0", {"file": ""})
    locates = hook("url_for_version", NOISE, f"return {url!r}", parameters="version")
    repo.add("app", f'version("1.0", sha256="{sha256}")\n{locates}')
    weft("fetch", "app")


def test_a_run_hook_that_dies_fails_the_load_and_not_the_install(weft, repo):
    repo.add("app", INSTALLS + hook("setup_run_environment", 'tty.die("no licence")'))
    weft("install", "app")
    assert 'tty.die("no licence")' in weft("load", "--sh", "app", status=1).stderr


def test_a_detection_that_dies_hides_no_other_package(weft, repo, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/tool").touch(0o755)
    head = 'executables = ["^tool$"]\nversion("1.0")\n@classmethod\n'
    repo.add("dies", head + hook("determine_version", 'tty.die("no")', parameters="exe"))
    repo.add("sound", head + hook("determine_version", 'return "1.0"', parameters="exe"))
    found = weft("external", "find", "-p", tmp_path, "dies", "sound")
    assert "sound@1.0" in found.stdout
    assert "cannot tell whether dies" in found.stderr

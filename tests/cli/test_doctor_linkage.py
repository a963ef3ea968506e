"""The doctor's checks of a graph as a whole, on tiny real libraries."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

# `library NAME SONUMBER RELEASE [FLAGS]` and `program FILE [FLAGS]` build into $PREFIX.
TOOLS = """
mkdir -p "$PREFIX/lib" "$PREFIX/bin"
compile() { code=$1; shift; echo "$code" | $CC -x c - -x none -Wl,--no-as-needed "$@"; }
library() {
    name=$1 soname=lib$1.so.$2 file=lib$1.so.$2.$3; shift 3
    rm -f "$PREFIX/lib/lib$name.so"*
    compile "const char* $name = \\"$file $MARK\\";" -shared -fPIC -Wl,-soname,$soname \\
        -o "$PREFIX/lib/$file" "$@"
    ln -s $file "$PREFIX/lib/$soname"; ln -s $file "$PREFIX/lib/lib$name.so"
}
plugin() { mkdir -p "$PREFIX/lib/mca"; compile "int x;" -shared -o "$PREFIX/lib/mca/x.so" "$@"; }
program() { file=$1; shift; compile "int main(void) { return 0; }" -o "$PREFIX/bin/$file" "$@"; }
"""


def make(prefix, script):
    """Builds outside weft, and gives the flags that find the result."""
    env = {**os.environ, "PREFIX": str(prefix), "CC": "gcc"}
    subprocess.run(["sh", "-ec", TOOLS + script], env=env, check=True)
    return f"-L{prefix}/lib -Wl,-rpath,{prefix}/lib"


@pytest.fixture
def package(repo):
    def add(name, script="", *dependencies, extra=""):
        repo.add(
            name,
            f'has_code = False\nversion("1.0")\ndepends_on("c", type="build")\n{extra}\n'
            + "".join(f'depends_on("{each}")\n' for each in dependencies)
            + "def install(self, spec, prefix):\n"
            + f'    which("sh")("-ec", {TOOLS + script!r}, extra_env={{"PREFIX": prefix}})',
        )

    return add


@pytest.fixture
def vendor(weft, package, tmp_path):
    """The prefix of the external `net`, on which `mid` and `app` can be built."""
    prefix = tmp_path / "vendor"
    make(prefix, "library net 1 0")
    package("net")
    package("mid", "library mid 1 0 -lnet", "net")
    package("app", "program app -lmid", "mid")
    weft.configure("packages", {"net": external("net@1.0", prefix)})
    return prefix


def external(spec, prefix, **more):
    return {"buildable": False, "externals": [{"spec": spec, "prefix": str(prefix), **more}]}


def write_rules(weft, name, text):
    path = weft.scope / "doctor" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def prefix_of(weft, name):
    return Path(weft("location", "-i", name).stdout.strip())


def findings(weft, *specs, **options):
    """Each as "severity check package: affected...". The exit status must agree."""
    result = weft("doctor", "--json", *specs, status=None, **options)
    found = json.loads(result.stdout)["findings"]
    assert result.returncode == any(each["severity"] == "error" for each in found)
    return [
        f"{each['severity']} {each['check']} {each['package']['name']}:"
        + "".join(sorted(f" {node['name']}" for node in each["affected"]))
        for each in found
    ]


def said(weft, *specs):
    return weft("doctor", *specs, status=None).stderr


@pytest.mark.parametrize("lost", ["", ".weft/install.json"])
def test_a_deleted_dependency_is_one_finding_and_its_hint_mends_it(weft, package, lost):
    package("low", "library low 1 0")
    package("app", "program one -llow; program two -llow", "low")
    package("other", "program other -llow", "low")
    weft("install", "app", "other")
    assert findings(weft) == []

    subprocess.run(["rm", "-r", prefix_of(weft, "low") / lost], check=True)
    assert findings(weft, "app") == ["error deleted low: app other"]
    weft("reindex")
    text = said(weft, "app")
    assert ("has lost its receipt" if lost else "has been deleted") in text
    weft(*text.split("`")[1].split()[1:])
    assert findings(weft) == []


def test_a_missing_library_is_one_finding(weft, package):
    package("low", "library low 1 0")
    package("mid", "library mid 1 0 -llow; plugin -llow; program tool -llow", "low")
    package("app", "program app -lmid", "mid")
    weft("install", "app")
    library = prefix_of(weft, "low") / "lib/liblow.so.1.0"
    library.unlink()
    assert findings(weft) == ["error unresolved mid: app"]
    assert "needs liblow.so.1, which the loader cannot find" in said(weft)
    assert "bin/tool and 2 others" in said(weft)

    library.write_text("cut short")
    assert findings(weft) == ["error unresolved mid: app"]
    assert "liblow.so.1: file too short" in said(weft)


def test_a_missing_symbol_version_is_found(weft, package, tmp_path):
    for version in ("OLD", "NEW"):
        (tmp_path / version).write_text(version + " { global: *; };")
    package("low", f"library low 1 0 -Wl,--version-script={tmp_path}/NEW")
    code = "extern char* low; int main(void) { return !low; }"
    package("app", f'compile "{code}" -o "$PREFIX/bin/app" -llow', "low")
    weft("install", "app")
    assert findings(weft) == []
    make(prefix_of(weft, "low"), f"library low 1 0 -Wl,--version-script={tmp_path}/OLD")
    assert findings(weft) == ["error unresolved app:"]
    assert "version `NEW' not found" in said(weft)


def test_a_plugin_may_lack_a_driver_but_nothing_else(weft, package, tmp_path):
    make(tmp_path / "stubs", "library cuda 1 0; library warp 1 0")
    package("gpu", f"plugin -L{tmp_path}/stubs/lib -lcuda")
    package("odd", f"plugin -L{tmp_path}/stubs/lib -lwarp")
    weft("install", "gpu", "odd")
    assert findings(weft, "gpu") == []
    shutil.rmtree(tmp_path / "stubs")
    assert findings(weft) == ["error unresolved odd:"]
    write_rules(weft, "linkage.yaml", "linkage: {drivers: [libwarp.so*]}")
    assert findings(weft) == []


def test_nothing_of_a_package_is_run_and_odd_files_are_passed_over(weft, package, tmp_path):
    code = f'__attribute__((constructor)) void f(void) {{ creat(\\"{tmp_path}/ran\\", 0600); }}'
    package(
        "app",
        f'compile "int creat(const char*, unsigned); {code}" -shared -o "$PREFIX/lib/libf.so"\n'
        'program app -L"$PREFIX/lib" -lf; cd "$PREFIX/lib"; : >empty.so; echo "INPUT(-lf)" >ld.so\n'
        'for size in 3 40 70 600; do head -c $size libf.so >"cut $size.so"; done',
    )
    weft("install", "app")
    assert findings(weft) == []
    assert not (tmp_path / "ran").exists()
    subprocess.run([prefix_of(weft, "app") / "bin/app"], check=True)
    assert (tmp_path / "ran").exists()


def test_a_library_from_no_dependency_is_a_warning(weft, package, tmp_path):
    flags = make(tmp_path / "stray", "library stray 1 0")
    package("mid", f"library mid 1 0 {flags} -lstray -lm")
    package("app", "program app -lmid", "mid")
    weft("install", "app")
    assert findings(weft) == ["warning undeclared mid:"]
    assert f"loads {tmp_path}/stray/lib/libstray.so.1, which none" in said(weft)


def test_an_external_in_usr_excuses_only_its_own_libraries(weft, package):
    package("sqlite")
    package("honest", "program app -lsqlite3", "sqlite")
    package("greedy", "program app -lsqlite3 -lcrypto", "sqlite")
    weft.configure("packages", {"sqlite": external("sqlite@1.0", "/usr")})
    weft("install", "honest", "greedy")
    assert findings(weft) == ["warning undeclared greedy:"]
    assert "libcrypto" in said(weft)


def test_an_external_communication_library_must_load(weft, vendor, tmp_path):
    write_rules(weft, "libraries/net.yaml", "library: {capabilities: {}}")
    write_rules(weft, "linkage.yaml", "linkage: {owns: {net: [mca/*.so]}}")
    flags = make(tmp_path / "gone", "library one 1 0; library two 1 0; library three 1 0")
    make(vendor, f"library net 1 0 {flags} -lone; plugin {flags} -ltwo")
    make(vendor, f"library unrelated 1 0 {flags} -lthree")
    assert findings(weft, "net") == []
    shutil.rmtree(tmp_path / "gone")
    assert findings(weft, "net") == ["error unresolved net:", "warning unresolved net:"]
    assert "x.so: no libtwo.so.1" in said(weft, "net")


@pytest.mark.parametrize(
    ("name", "second", "severity", "words"),
    [
        ("hwloc", "2 0", "error", "loads both libhwloc.so.1 and libhwloc.so.2"),
        ("hwloc", "1 5", "error", "gets one libhwloc.so.1 where net was linked against another"),
        ("plain", "2 0", "warning", "loads both libplain.so.1 and libplain.so.2"),
    ],
)
@pytest.mark.parametrize("user", ["library net 1 0", "library net 1 0; plugin"])
def test_two_copies_in_one_process(weft, package, name, second, severity, words, user):
    package("first", f"library {name} 1 0")
    package("second", f"library {name} {second}")
    package("net", f"{user} -l{name}", "second")
    own = f'"$(ls -d "$PREFIX"/../first-*)/lib/lib{name}.so"'
    rpath = '-Wl,-rpath,"$(ls -d "$PREFIX"/../first-*)/lib"'
    package("app", f"program app {own} {rpath} -lnet", "first", "net")
    weft("install", "app")
    assert findings(weft) == [f"{severity} copies app:"]
    assert words in said(weft)


def test_an_external_that_was_linked_against_another_copy(weft, package, vendor, tmp_path):
    flags = make(tmp_path / "other", "library hwloc 1 5")
    package("first", "library hwloc 1 0")
    package("app", "program app -lhwloc -lnet", "first", "net")
    weft("install", "app")
    assert findings(weft) == []
    weft("uninstall", "-y", "app")
    make(vendor, f"library net 1 0 {flags} -lhwloc")
    weft("install", "app")
    assert findings(weft) == ["warning copies app:"]


def test_two_copies_that_never_meet_are_no_fault(weft, package):
    package("first", "library hwloc 1 0")
    package("second", "library hwloc 2 0")
    package("tool", "program tool -lhwloc", "second")
    package("app", "program app -lhwloc", "first", extra='depends_on("tool", type="run")')
    weft("install", "app")
    assert findings(weft) == []


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("library net 1 5", "libnet.so.1 was libnet.so.1.0, and is now libnet.so.1.5"),
        ("library net 2 0", "libnet.so.1 is gone"),
        ("MARK=other; library net 1 0", "libnet.so.1 is another build"),
    ],
)
def test_an_external_that_was_replaced(weft, package, vendor, script, words):
    weft("install", "app")
    make(vendor, script)
    package("later", "program later -lnet", "net")
    weft("install", "later")
    for spec in ("app", "mid", "net"):
        assert findings(weft, spec) == ["error changed net: app mid"]
    assert words in said(weft)
    assert findings(weft, "later") == ["warning changed net: app mid"]

    weft("uninstall", "-y", "--dependents", "mid")
    weft("install", "app")
    assert findings(weft) == []


@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_a_copy_or_a_touch_is_no_change(weft, vendor, tmp_path, build_id):
    make(vendor, f"library net 1 0 -Wl,--build-id={build_id}")
    weft("install", "app")
    vendor.rename(tmp_path / "old")
    shutil.copytree(tmp_path / "old", vendor, copy_function=shutil.copy)
    assert findings(weft) == []
    make(vendor, f"MARK=other; library net 1 0 -Wl,--build-id={build_id}")
    assert findings(weft) == ["error changed net: app mid"]


def test_a_distributions_update_is_only_a_warning(weft, vendor):
    write_rules(weft, "linkage.yaml", f"linkage: {{system_prefixes: [{vendor}]}}")
    weft("install", "app")
    make(vendor, "MARK=patched; library net 1 0")
    assert findings(weft) == ["warning changed net: app mid"]
    make(vendor, "library net 1 5")
    assert findings(weft) == ["error changed net: app mid"]


def test_a_newer_glibc_is_only_a_warning(weft, package):
    package("app", "program app")
    weft("install", "app")
    path = prefix_of(weft, "app") / ".weft/externals.json"
    record = json.loads(path.read_text())
    (libc,) = (each for each in record["files"] if each["path"].endswith("/libc.so.6"))
    libc.update(target="libc-2.17.so", identity="build-id:00")
    path.write_text(json.dumps(record))
    assert findings(weft) == ["warning changed glibc: app"]


def test_an_external_that_is_only_opened_at_run_time(weft, package, vendor):
    package("opener", "program opener", "net")
    weft("install", "opener")
    make(vendor, "library net 1 5")
    assert findings(weft) == ["error changed net: opener"]


def test_a_replaced_compiler_is_a_warning(weft, package, tmp_path):
    compiler = tmp_path / "gcc/bin/gcc"
    compiler.parent.mkdir(parents=True)
    compiler.write_text('#!/bin/sh\nexec /usr/bin/gcc "$@"\n')
    compiler.chmod(0o755)
    attributes = {"compilers": {"c": str(compiler)}}
    gcc = external("gcc@12.2.0 languages=c", tmp_path / "gcc", extra_attributes=attributes)
    weft.configure("packages", {"gcc": gcc})
    package("app", "program app")
    weft("install", "app %gcc")
    assert findings(weft, "app") == []
    compiler.write_text('#!/bin/sh\nexec /usr/bin/gcc-99 "$@"\n')
    assert findings(weft, "app") == ["warning changed gcc: app"]


def test_a_store_without_records_raises_no_false_alarm(weft, vendor):
    weft("install", "app")
    records = [*weft.home.glob("store/**/externals.json"), *weft.home.glob("**/declared.json")]
    assert records
    for record in records:
        record.unlink()
    make(vendor, "library net 1 5")
    assert findings(weft) == []
    shutil.rmtree(vendor)
    assert findings(weft) == ["error vanished net: app mid"]


def test_a_damaged_record_is_passed_over_and_a_newer_one_refused(weft, vendor):
    weft("install", "app")
    record = prefix_of(weft, "mid") / ".weft/externals.json"
    record.write_text('{"version": 1, "files": [')
    assert f"{record} is damaged" in weft("doctor").stderr
    record.write_text('{"version": 2}')
    assert f"{record} has format 2" in weft("doctor", status=1).stderr
    assert record.read_text() == '{"version": 2}'


def test_what_an_external_promised_outlives_its_settings(weft, package, vendor):
    package("net", extra='variant("warp", default=True)\nvariant("more", default=True)')
    write_rules(
        weft,
        "libraries/net.yaml",
        """
        library:
          probes: {list: {read: features}}
          capabilities:
            warp: {asked: +warp, built: {in: list, yes: warp}}
            more: {asked: +more, built: {in: list, yes: more}}
        """,
    )
    (vendor / "features").write_text("warp")
    settings = weft.configure("packages", {"net": external("net@1.0+warp", vendor)})
    weft("install", "app")
    settings.unlink()
    assert findings(weft, "app") == []
    (vendor / "features").write_text("nothing")
    assert "lacks warp, which +warp asks for" in weft("doctor", "app", status=1).stderr

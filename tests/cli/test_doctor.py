"""The doctor's engine, on a made-up library. tests/stack has the real ones."""

import json
import textwrap

import pytest
from terminal import Terminal

# As real ones do, it goes on without a feature whose header is missing.
CONFIGURE = r"""
#!/bin/sh
features=tcp
for word; do
    case $word in
    --prefix=*) prefix=${word#*=} ;;
    --with-*)
        name=${word#--with-}
        if echo "#include <$name.h>" | $CC -E - >/dev/null 2>&1; then
            echo "checking for $name.h... yes"
            features="$features $name"
        else
            echo "checking for $name.h... no"
            echo "configure: WARNING: $name support is disabled"
        fi ;;
    esac
done
echo "checking for an unrelated thing... no"
mkdir -p "$prefix/bin"
printf '#!/bin/sh\necho "version 1.0"\necho "features:   %s"\n' "$features" >"$prefix/bin/net-info"
chmod +x "$prefix/bin/net-info"
"""

NET = """
library:
  probes:
    info: {run: bin/net-info}
  version: {in: info, yes: 'version ([0-9.]+)'}
  capabilities:
    tcp:
      built: {in: info, yes: 'features:.* tcp'}
      usable: if built
    threads:
      asked: +pthread
      built: {in: info, yes: 'features:.* pthread'}
      usable: if built
    warp:
      asked: +warp
      built: {in: info, yes: 'features:.* warp'}
      needs: infiniband
"""


def describe(weft, name, text):
    path = weft.scope / "doctor/libraries" / f"{name}.yaml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
    return path


@pytest.fixture
def net(weft, repo, tarball):
    url, sha256 = tarball("net-1.0", {"configure": CONFIGURE})
    repo.add(
        "net",
        f"""
        version("1.0", url="{url}", sha256="{sha256}")
        variant("pthread", default=True)
        variant("warp", default=False)
        depends_on("c", type="build")

        def install(self, spec, prefix):
            wanted = [f"--with-{{name}}" for name in ("pthread", "warp") if "+" + name in spec]
            Executable("./configure")(f"--prefix={{prefix}}", *wanted)
        """,
    )
    repo.add(
        "app",
        """
        has_code = False
        version("1.0")
        variant("warp", default=False)
        depends_on("net")

        def install(self, spec, prefix):
            touch(join_path(prefix, "made"))
        """,
    )
    return describe(weft, "net", NET)


def external(weft, folder, spec, says="version 1.0\nfeatures: tcp"):
    tool = folder / "bin/net-info"
    tool.parent.mkdir(parents=True, exist_ok=True)
    tool.write_text(f"#!/bin/sh\ncat <<END\n{says}\nEND\n")
    tool.chmod(0o755)
    entry = {"buildable": False, "externals": [{"spec": spec, "prefix": str(folder)}]}
    weft.configure("packages", {"net": entry})
    return tool


def rows(weft, *words, status=0, **options):
    """Of the first library: (asked, built, usable) by capability."""
    found = json.loads(weft("doctor", "--json", *words, status=status, **options).stdout)
    capabilities = found["libraries"][0]["capabilities"]
    return {name: (row["asked"], row["built"], row["usable"]) for name, row in capabilities.items()}


def test_an_honest_build_is_installed_and_passes(weft, net):
    assert "net has tcp, threads\n" in weft("install", "app").stderr
    done = weft("doctor", "app")
    short = weft("find", "--format", "{hash:7}", "net").stdout.strip()
    assert done.stdout == textwrap.dedent(f"""\
        net@1.0/{short}
                   asked  built  usable  evidence
          tcp      no     yes    yes     net-info: features: tcp pthread
          threads  yes    yes    yes     net-info: features: tcp pthread
          warp     no     no     no      not found in net-info

        """)
    assert done.stderr == "==> Found no fault\n"


def test_evidence_that_a_terminal_cuts_off_is_marked(weft, net):
    weft("install", "app")
    env = {**weft.env, "NO_COLOR": "1"}
    with Terminal([weft.binary, "doctor", "app"], env, weft.home, columns=50) as terminal:
        assert "  tcp      no     yes    yes     net-info: feat...\n" in terminal.read()


def test_a_silently_dropped_feature_fails_the_install(weft, net):
    said = weft("install", "app", "^net+warp", status=1).stderr
    assert "it lacks warp, which +warp asks for" in said
    assert "checking for warp.h... no" in said and "warp support is disabled" in said
    assert "unrelated" not in said and "--allow-missing" in said
    assert "not built: app" in said
    weft("find", "net", status=1)
    assert not list((weft.home / "store").glob("*/net-*"))


def test_the_override_installs_it_and_the_doctor_still_objects(weft, net):
    assert "lacks warp" in weft("install", "--allow-missing", "app", "^net+warp").stderr
    done = weft("doctor", "app", status=1)
    assert "warp     yes    NO     no" in done.stdout
    assert "checking for warp.h... no" in done.stderr
    (finding,) = json.loads(weft("doctor", "--json", status=1).stdout)["findings"]
    assert (finding["check"], finding["package"]["name"]) == ("missing", "net")


def test_only_what_is_written_is_asked_of_an_external(weft, net, tmp_path):
    external(weft, tmp_path / "a [b] *c", "net@1.0")
    assert rows(weft, "net")["threads"] == (False, "no", "no")
    weft("install", "app")  # the solver gives it +pthread, the recipe's default
    assert rows(weft, "app")["threads"] == (False, "no", "no")


def test_a_claim_that_is_added_after_the_install_is_checked(weft, net, tmp_path):
    external(weft, tmp_path / "net", "net@1.0")
    weft("install", "net")
    external(weft, tmp_path / "net", "net@1.0+warp")
    assert "lacks warp" in weft("doctor", "net", status=1).stderr


def test_a_false_external_is_refused_before_anything_is_built_on_it(weft, net, tmp_path):
    external(weft, tmp_path / "net", "net@1.0+warp")
    assert rows(weft, "net", status=1)["warp"] == (True, "no", "no")
    said = weft("install", "app", status=1).stderr
    assert f"the external net@1.0 in {tmp_path}/net lacks warp" in said
    weft("find", "app", status=1)
    weft("install", "--allow-missing", "app")


@pytest.mark.parametrize(
    ("declared", "status"), [("1.10.2", 0), ("1.10", 0), ("1.10.2-site", 0), ("1.1", 1), ("2", 1)]
)
def test_an_external_must_be_the_version_that_it_is_said_to_be(
    weft, net, tmp_path, declared, status
):
    external(weft, tmp_path / "net", f"net@{declared}", "version 1.10.2")
    said = weft("doctor", "net", status=status).stderr
    assert ("says that it is version 1.10.2" in said) == bool(status)


@pytest.mark.parametrize(
    ("script", "evidence"),
    [
        (None, "there is no net-info"),
        (
            "#!/bin/sh\necho features: warp; echo no driver >&2; exit 3",
            "net-info failed: no driver",
        ),
        ("#!/bin/sh\nkill -SEGV $$", "net-info failed: signal 11"),
        ("#!/no/such/shell", "net-info"),
    ],
)
def test_a_tool_that_does_not_answer_proves_nothing(weft, net, tmp_path, script, evidence):
    tool = external(weft, tmp_path / "net", "net@1.0+pthread")
    tool.unlink() if script is None else tool.write_text(script + "\n")
    assert rows(weft, "net")["threads"] == (True, "unknown", "unknown")
    assert rows(weft, "net")["warp"] == (False, "unknown", "no")
    assert evidence in weft("doctor", "net").stdout


def test_built_in_is_not_yet_usable(weft, net, tmp_path):
    external(weft, tmp_path / "net", "net@1.0+warp", "features: warp")
    assert "this host has no infiniband" in weft("doctor", "net").stdout
    port = weft.home / "sys/class/infiniband/mlx5_0/ports/1"
    port.mkdir(parents=True)
    (port / "link_layer").write_text("InfiniBand\n")
    (port / "state").write_text("4: ACTIVE\n")
    assert rows(weft, "net")["warp"] == (True, "yes", "unknown")  # an adapter alone is no proof


def test_each_kind_of_probe(weft, tmp_path):
    prefix = tmp_path / "net"
    external(weft, prefix, "net@1.0", "filter=$NET_FILTER home=$NET_HOME")
    (prefix / "lib64/net").mkdir(parents=True)
    (prefix / "lib64/libnet.so").write_bytes(b"\x7fELF\0\xff$Conduit: udp $\0\1Other: ibv\0")
    (prefix / "lib64/net/shm.so").touch()
    (prefix / "lib64/net/gone.so").symlink_to("nowhere")
    (prefix / "net.h").write_bytes(b"#define\tHAVE_X   1\r\n\0\xfe")
    describe(
        weft,
        "net",
        """
        library:
          environment: {unset: NET_*, set: {NET_HOME: $prefix/share}}
          probes:
            info: {run: [bin/absent, bin/net-* -x]}
            plugins: {files: [$lib/libnet.so, $lib/net/*]}
            elsewhere: {files: [$lib/libother.so, $lib/net/*]}
            header: {read: net.h}
            marks: {strings: $lib/libnet.so, with: Conduit}
          capabilities:
            clean: {built: {in: info, yes: filter= home=/.*/net/share$}}
            shm: {built: {in: plugins, yes: ^lib64/net/shm.so$}}
            dangling: {built: {in: plugins, yes: gone}}
            unanchored: {built: {in: elsewhere, yes: shm}}
            x: {built: {in: header, yes: HAVE_X 1$}}
            udp: {built: {in: marks, yes: '^.Conduit: udp .$'}}
            ibv: {built: {in: marks, yes: ibv}}
            both: {built: {in: [header, marks], yes: [HAVE_X, ibv]}}
            neither: {built: {in: header, yes: HAVE_Y 1, no: HAVE_Y 0}}
            second: {built: [{in: header, yes: shm, else: unknown}, {in: plugins, yes: shm}]}
            later: {built: {when: '@2:', in: header, yes: HAVE_X}}
        """,
    )
    found = rows(weft, "net", env={"NET_FILTER": "tcp"})
    built = {
        answer: [n for n, row in found.items() if row[1] == answer] for answer in ("yes", "no")
    }
    assert built["yes"] == ["clean", "shm", "x", "udp", "second"]
    assert built["no"] == ["dangling", "ibv", "both"]


def test_one_rule_warns_before_the_build_and_objects_after_it(weft, net, tmp_path):
    describe(
        weft,
        "app",
        """
        library:
          probes: {made: {files: made}}
          capabilities:
            warp: {asked: +warp, built: {in: made, yes: made}}
          mismatches:
            - {with: warp, without: net.warp, severity: error, says: outruns net, hint: add it}
        """,
    )
    assert "warning: app outruns net; add it\n" in weft("spec", "app+warp").stderr
    assert "outruns" not in weft("spec", "app+warp", "^net+warp").stderr
    assert "outruns" not in weft("spec", "app").stderr

    tool = external(weft, tmp_path / "net", "net@1.0")
    assert "outruns" not in weft("install", "app+warp").stderr  # its spec does not say
    assert "outruns net\nhint: add it" in weft("doctor", "app", status=1).stderr
    tool.write_text("#!/bin/sh\necho features: warp\n")
    assert "outruns" not in weft("doctor", "app", status=None).stderr


def test_a_site_adds_to_a_shipped_file(weft, tmp_path):
    (tmp_path / "site-patch").touch()
    weft.configure("packages", {"ucx": {"externals": [{"spec": "ucx@1", "prefix": str(tmp_path)}]}})
    describe(
        weft,
        "ucx",
        """
        library:
          probes: {mark: {files: site-patch}}
          capabilities:
            patched: {built: {in: mark, yes: site}}
        """,
    )
    found = rows(weft, "ucx")
    assert found["patched"][1] == "yes" and found["verbs"][1] == "unknown"


def test_a_file_saved_on_windows_reads_the_same(weft, net, tmp_path):
    external(weft, tmp_path / "net", "net@1.0")
    clean = rows(weft, "net")
    describe(weft, "net", b"\xef\xbb\xbf" + NET.replace("\n", "\r\n\r\n").encode())
    assert rows(weft, "net") == clean


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("needs:", "need:", "unknown key 'need'\nhint: did you mean needs?"),
        ("needs: infiniband", "needs: infinband", "did you mean infiniband?"),
        ("'features:.* warp'", "'features(.* warp'", "bad regular expression"),
        ("{in: info, yes: 'features:.* tcp'}", "{in: inf, yes: x}", "there is no probe 'inf'"),
        ("{in: info, yes: 'features:.* tcp'}", "{in: info}", "a test needs 'yes' or 'no'"),
        ("{in: info, yes: 'features:.* tcp'}", "{in: [], yes: x}", "a test needs a probe"),
        ("{run: bin/net-info}", "{run: ' '}", "'run' is empty"),
        ("{run: bin/net-info}", "{run: a, read: b}", "a probe needs one of"),
        ("'features:.* warp'", "''", "a pattern is empty"),
        (
            "{in: info, yes: 'features:.* tcp'}",
            "\n        in: info\n        yes: #define X",
            "put quotes around",
        ),
        ("[0-9.]", r"\d", "write [0-9]"),
        ("asked: +warp", "asked: +warp@@", "net.yaml:15:"),
        ("usable: if built", "usable: always", "if built"),
    ],
)
def test_a_mistake_in_a_description_is_named_before_any_build(weft, net, old, new, complaint):
    describe(weft, "net", NET.replace(old, new))
    said = weft("install", "net", status=1).stderr
    assert complaint in said and f"error: {net}:" in said
    assert not (weft.home / "stage").exists()


def test_it_says_when_it_knows_no_library(weft, repo):
    repo.add("plain", "has_code = False\nversion('1')\ndef install(s, _, to): touch(to.made)")
    weft("install", "plain")
    assert "checks only how they are linked" in weft("doctor", "plain").stderr


def test_what_matches_nothing_is_an_error(weft, net):
    assert "nothing is installed" in weft("doctor", status=1).stderr
    for name in ("zlib", "net", "ucx", "nccl@0"):
        assert f"no installed package matches {name}" in weft("doctor", name, status=1).stderr


def test_what_is_asked_for_and_unknown_is_not_passed_in_silence(weft, net, tmp_path):
    external(weft, tmp_path / "net", "net@1.0+warp").unlink()
    doubt = "cannot be shown to have all that was asked for\n  warp: there is no net-info"
    said = weft("doctor", "net").stderr
    assert doubt in said and "no fault" not in said
    assert doubt in weft("install", "app").stderr


def test_a_prefix_listed_twice_is_held_to_the_fuller_spec(weft, net, tmp_path):
    external(weft, tmp_path / "net", "net@1.0")
    entries = [{"spec": s, "prefix": str(tmp_path / "net")} for s in ("net@1.0", "net@1.0+warp")]
    weft.configure("packages", {"net": {"buildable": False, "externals": entries}})
    assert "lacks warp" in weft("doctor", "net", status=1).stderr
    assert "lacks warp" in weft("install", "app", "^net+warp", status=1).stderr


def test_a_replaced_external_names_the_installs_on_it(weft, net, tmp_path):
    tool = external(weft, tmp_path / "net", "net@1.0")
    weft("install", "app")
    tool.write_text("#!/bin/sh\necho version 2.0\n")
    assert "version 2.0\n  it affects app@1.0/" in weft("doctor", "net", status=1).stderr


def test_a_rule_about_a_capability_that_another_library_never_has_is_a_mistake(weft, net):
    file = describe(weft, "app", "library:\n  mismatches:\n    - {without: net.wrap, says: x}\n")
    said = weft("spec", "app", status=1).stderr
    assert f"{file}:3" in said and "net has no capability 'wrap'" in said


def test_a_record_that_cannot_be_written_or_read_costs_only_a_warning(weft, repo):
    repo.add(
        "odd",
        """
        has_code = False
        version("1.0")
        depends_on("c", type="build")

        def install(self, spec, prefix):
            touch(join_path(prefix, "made"))
            mkdirp(join_path(prefix, ".weft", "externals.json", "in-the-way"))
        """,
    )
    assert "cannot record which externals odd uses" in weft("install", "odd").stderr
    assert "unreadable" in weft("doctor", "odd").stderr


def test_a_library_with_nothing_sound_in_its_prefix_is_installed_with_a_warning(weft, repo):
    repo.add(
        "ucx",
        """
        has_code = False
        version("1.13")
        variant("cuda", default=True)

        def install(self, spec, prefix):
            import os, sys

            mkdirp(prefix.lib)
            os.symlink("libuct.so", join_path(prefix.lib, "libuct.so"))
            os.symlink(".", join_path(prefix.lib, "ucx"))
            with open(sys.executable, "rb") as whole:
                for size in (0, 4, 70, 1500):
                    whole.seek(0)
                    with open(join_path(prefix.lib, f"libcut.so.{size}"), "wb") as cut:
                        cut.write(whole.read(size))
        """,
    )
    assert "cuda: there is no libuct" in weft("install", "ucx").stderr
    assert rows(weft, "ucx")["cuda"][:2] == (True, "unknown")


def test_an_external_with_no_prefix_is_unknown(weft, net):
    weft.configure("packages", {"net": {"externals": [{"spec": "net@1.0+warp", "modules": ["n"]}]}})
    assert "the external net@1.0 cannot be shown to have" in weft("doctor", "net").stderr


def test_configure_is_quoted_once_and_its_warnings_first(weft, net):
    weft("install", "--allow-missing", "net+warp")
    twin = "    twin: {asked: +warp, built: {in: info, yes: '^twin\\.so$'}, log: warp}\n"
    describe(weft, "net", NET + twin)
    (log,) = (weft.home / "store").glob("*/net-*/.weft/spack-build-out.txt")
    checks = [f"checking for warp{n}.h... no\n" for n in range(20)]
    log.write_text(f"whether warp is declared... no\n{''.join(checks)}WARNING: no warp here\n")
    said = weft("doctor", "net", status=1).stderr
    assert said.count("WARNING: no warp here") == 1 and "declared" not in said
    assert "lacks twin, which +warp asks for\n  net-info: no 'twin.so'\n" in said

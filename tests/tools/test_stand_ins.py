"""The stand-in tool's judgement. A damaged copy of the API is held against the whole one."""

import gzip
import json
import os
import shutil
import textwrap
from pathlib import Path

import pytest

from stand_ins.judge import Implementation, Verdict, findings

PYTHON = Path(__file__).resolve().parents[2] / "python"

HOOKS = {
    "sound": 'env.set("LINK", self.spec["zip"].libs.link_flags)',
    "versioned": 'env.set("SERIES", self.version.up_to(1).dashed)',
    "mistaken": 'env.set("MPI", self.spec["mpi"].prefix)',
    "curious": 'env.set("N", int(self.spec["zip"].command("--count", output=str)))',
    "writer": 'touch("{outside}")',
    "runner": 'os.system("touch {outside}")',
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-ins")
    arch = {"platform": "linux", "platform_os": "debian12", "target": "x86_64"}
    common = {"version": "1.0", "namespace": "test", "arch": arch}
    edge = {"name": "zip", "hash": "zip", "parameters": {"deptypes": ["link"], "virtuals": []}}
    for name, hook in {**HOOKS, "zip": "pass"}.items():
        recipe = folder / "packages" / name / "package.py"
        recipe.parent.mkdir(parents=True)
        text = f"""
            import os
            from spack.package import *
            class {name.title()}(Package):
                def setup_build_environment(self, env): {hook.format(outside=folder / "outside")}
        """
        recipe.write_text(textwrap.dedent(text))
        nodes = [
            {**common, "name": name, "hash": name, "dependencies": [edge]},
            {**common, "name": "zip", "hash": "zip"},
        ]
        graph = json.dumps({"spec": {"_meta": {"version": 5}, "nodes": nodes}})
        (folder / f"{name}.json.gz").write_bytes(gzip.compress(graph.encode()))
    return folder


def outcomes(python, folder):
    api = Implementation.of_weft(python, Path(os.environ["WEFT_CAPI"]), "test", folder)
    return list(api.outcomes(list(HOOKS), folder))


@pytest.fixture(scope="module")
def whole(folder):
    return outcomes(PYTHON, folder)


def verdicts(ours, theirs):
    return {a["name"]: f.verdict for a, b in zip(ours, theirs) for f in findings(a, b)}


EXCUSED = {
    "mistaken": Verdict.RECIPE,
    **dict.fromkeys(("curious", "writer", "runner"), Verdict.THIN),
}


def test_what_fails_in_both_is_not_wefts_fault_and_nothing_gets_out(whole, folder):
    assert verdicts(whole, whole) == EXCUSED
    assert whole[0]["values"]["environment"]["LINK"] == "-lzip"
    assert not (folder / "outside").exists()


def test_a_missing_name_and_a_wrong_value_are_caught(whole, folder, tmp_path):
    damaged = shutil.copytree(PYTHON, tmp_path / "python")
    for file, old, new in (
        ("spack/version.py", "dashed =", "hyphenated ="),
        ("spack/util/filesystem/lists.py", '"-l{', '"-L{'),
    ):
        (damaged / file).write_text((damaged / file).read_text().replace(old, new))
    found = verdicts(outcomes(damaged, folder), whole)
    assert found == {**EXCUSED, "versioned": Verdict.API, "sound": Verdict.DIFFERENT}

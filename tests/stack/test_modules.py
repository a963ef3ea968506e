"""The stack's modules, loaded by the real module systems."""

import json

import pytest
from module_systems import modules_home  # noqa: F401
from test_mpi import SUM


@pytest.mark.parametrize(
    ("system", "kind"), [("modules", "tcl"), ("lmod", "tcl"), ("lmod", "lmod")]
)
def test_two_ranks_run_from_modules(stack, tmp_path, modules_home, system, kind):  # noqa: F811
    prefix = stack.install("openmpi fabrics=ucx")
    mpi = "/" + prefix.name.rpartition("-")[2]
    root = tmp_path / "modules"
    # With a core compiler that built nothing, the stack lies behind its own compiler's module.
    chosen = {
        "roots": {kind: str(root)},
        "arch_folder": False,
        "lmod": {"core_compilers": ["gcc@1"]},
    }
    (tmp_path / "modules.yaml").write_text(json.dumps({"modules": {"default": chosen}}))

    def module(*words):
        return stack.run(stack.binary, "-C", tmp_path, "module", kind, *words).stdout.strip()

    module("refresh", "-y")
    names = module("find", mpi)
    if kind == "lmod":
        compiler = stack.run(stack.binary, "find", "--format", "{^c.hash}", mpi).stdout.strip()
        names = f"{module('find', f'/{compiler}')} {names}"
    script = f"""
        . "$MODULESHOME/init/bash" && module load {names} && cd "$1" && command -v mpicc &&
        mpicc "$2" -o sum && mpirun -n 2 ./sum
    """
    done = stack.run(
        *("bash", "-c", script, "bash", tmp_path, stack.examples / "sum.c"),
        MODULESHOME=modules_home(system),
        MODULEPATH=str(root / "Core" if kind == "lmod" else root),
        HOME=str(tmp_path),
    )
    assert done.stdout == f"{prefix}/bin/mpicc\n{SUM}"

"""Have many processes of several users work on one store, and check that nothing came to harm.

Needs root, to be those users, and a weft that they can run. Exits 1 if a promise is broken.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[1]
sys.path[0] = str(TOOLS)

from faults.injection import compile_shim  # noqa: E402
from faults.tiny import (  # noqa: E402
    LAYOUTS,
    BrokenPromise,
    Site,
    make_shared,
    member,
    write_recipes,
)
from stress.crowd import DEEDS, Crowd  # noqa: E402


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/stress", description=__doc__)
    add = parser.add_argument
    add("--seconds", type=float, default=600)
    add("--processes", type=int, default=16)
    add("--users", type=int, default=4)
    add("--families", type=int, default=6, help="of five packages each")
    add("--layout", choices=list(LAYOUTS), default="usual")
    add("--stalls", action="store_true", help="have one call in 16 on the store wait up to 50 ms")
    add("--seed", type=int, default=1)
    add("--weft", type=Path, default=TOOLS.parent / "build/bin/weft", help="the program to test")
    return parser.parse_args()


def fill_cache(site: Site, names: list[str], cache: Path) -> None:
    site.run("install " + " ".join(names))
    site.run(f"buildcache push --unsigned --update-index {cache} " + " ".join(names))


def run(args: argparse.Namespace, top: Path) -> Crowd:
    weft, repo = args.weft.resolve(), write_recipes(top / "recipes", map(str, range(args.families)))
    crowd = Crowd(args.families, top / "notes")
    crowd.notes.touch()
    crowd.notes.chmod(0o666)
    builder = Site(weft, top / "builder")
    builder.configure(repo, "usual")
    fill_cache(builder, crowd.names, top / "binaries")

    shared = make_shared(top / "shared")
    users = [
        member(weft, top / f"user{n}", n, repo, args.layout, shared) for n in range(args.users)
    ]
    stalls = {"LD_PRELOAD": str(compile_shim(top)), "FAULTS_STALLS": str(shared)}
    for user in users:
        user.run(f"mirror add --unsigned binaries {top / 'binaries'}")
        user.env.update(stalls if args.stalls else {})
    with ThreadPoolExecutor(args.processes) as pool:
        jobs = [
            pool.submit(crowd.work, users[n % args.users], f"{args.seed} {n}", args.seconds)
            for n in range(args.processes)
        ]
    for job in jobs:
        job.result()
    try:
        notes = crowd.audit(users[0])
        print(f"{notes['anew']} builds, {notes['began'] - notes['anew']} rebuilds,", end=" ")
        print(f"{sum(crowd.unpacked.values())} unpacked, {sum(crowd.removed.values())} removed")
    except BrokenPromise as promise:
        crowd.faults.append(str(promise))
    return crowd


def main() -> int:
    args = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="stress") as name:
        top = Path(name).resolve()
        top.chmod(0o755)
        crowd = run(args, top)
    for fault in crowd.faults:
        print("BROKEN", fault.strip())
    for deed in DEEDS:
        done, refused = (crowd.deeds[deed.command, ok] for ok in (True, False))
        print(f"{deed.command:40}{done:6} done{refused:6} refused")
    print(f"{sum(crowd.deeds.values())} commands, {len(crowd.faults)} broken promises")
    return 1 if crowd.faults else 0


if __name__ == "__main__":
    sys.exit(main())

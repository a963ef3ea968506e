"""Stores as Spack writes them, made from prefixes that weft built, since CI has no Spack."""

import copy
import gzip
import json
import shutil
import uuid

PADDING = "__spack_path_placeholder__/__spack_path_pl"


def _other_hash(text):
    """One that weft would never compute."""
    return text[::-1]


def _rehash(node):
    for each in (node, *node.get("dependencies", ())):
        each["hash"] = _other_hash(each["hash"])
    return node


def as_spack_leaves_it(prefix):
    """Puts `.spack` in place of `.weft`, and gives the graph's nodes."""
    ours, theirs = prefix / ".weft", prefix / ".spack"
    document = json.loads((ours / "spec.json").read_text())
    nodes = [_rehash(node) for node in document["spec"]["nodes"]]
    theirs.mkdir()
    (theirs / "spec.json").write_text(json.dumps(document))
    log = gzip.compress((ours / "spack-build-out.txt").read_bytes())
    (theirs / "spack-build-out.txt.gz").write_bytes(log)
    for name in ("spack-build-env.txt", "test"):
        if (ours / name).exists():
            (ours / name).rename(theirs / name)
    shutil.rmtree(ours)
    return nodes


def _older_node(node, version):
    """As in a database of that version, where a compiler is an attribute and no dependency."""
    del node["annotations"]
    node["compiler"] = {"name": "clang", "version": "9.0.1"}
    edges = [e for e in node.pop("dependencies", ()) if e["parameters"]["deptypes"] != ["build"]]
    if version < 7:
        edges = [
            {"name": e["name"], "hash": e["hash"], "type": e["parameters"]["deptypes"]}
            for e in edges
        ]
    if edges:
        node["dependencies"] = edges if version > 5 else {e.pop("name"): e for e in edges}
    if version > 5:
        return node
    del node["hash"]
    return {node.pop("name"): node}


class SpackStore:
    """`records` are by hash. Change them, and `save`."""

    def __init__(self, root, records):
        self.root, self.records = root, records
        self.database = root / ".spack-db/index.json"

    @classmethod
    def build(cls, weft, root, *specs):
        """Has `weft` install each in turn, into a padded tree with projections."""
        padded = root / PADDING
        tree = {"root": str(padded), "projections": {"all": "{name}/{version}"}}
        weft.configure("config", {"install_tree": tree})
        for spec in specs:
            weft("install", spec)
        records = {}
        for receipt in sorted(padded.glob("*/*/.weft/install.json")):
            prefix, is_explicit = receipt.parents[1], json.loads(receipt.read_text())["explicit"]
            node, *below = as_spack_leaves_it(prefix)
            records[node["hash"]] = cls._record(node, str(prefix), is_explicit)
            for each in below:
                if "external" in each:
                    records[each["hash"]] = cls._record(each, each["external"]["path"], False)
        shutil.rmtree(padded / ".weft")
        made = cls(padded, records)
        made.save()
        return made

    @staticmethod
    def _record(node, path, is_explicit):
        return {
            "spec": node,
            "ref_count": 0,
            "path": path,
            "installed": True,
            "explicit": is_explicit,
            "installation_time": 1700000000.25,
            "deprecated_for": None,
        }

    def listed_at(self, root, *names):
        """Another database of the same prefixes; of these packages only, if any are named."""
        records = {
            key: copy.deepcopy(record)
            for key, record in self.records.items()
            if not names or record["spec"]["name"] in names
        }
        other = SpackStore(root, records)
        other.save()
        return other

    def record(self, name, version=None):
        (found,) = (
            record
            for record in self.records.values()
            if record["spec"]["name"] == name and version in (None, record["spec"]["version"])
        )
        return found

    def save(self, version=8):
        records = copy.deepcopy(self.records)
        database = {"version": str(version), "installs": records}
        if version < 8:
            for record in records.values():
                record["spec"] = _older_node(record["spec"], version)
            database = dict(reversed(database.items()))
        self.database.parent.mkdir(parents=True, exist_ok=True)
        draft = self.database.with_suffix(".temp")
        draft.write_text(json.dumps({"database": database}))
        draft.rename(self.database)
        self.database.with_name("index_verifier").write_text(str(uuid.uuid4()))

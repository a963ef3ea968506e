"""Reads a list of spec.json documents, and prints what each root's build would be given."""

import json
import sys

from spack import builder
from spack.concrete_spec import Graph


def arguments(document):
    graph = Graph({node["hash"]: f"/store/{node['name']}" for node in document["spec"]["nodes"]})
    driver = builder.create(graph.add(document)[0].package)
    settings = driver.cmake_args if hasattr(driver, "cmake_args") else driver.configure_args
    return [*settings(), *driver.install_targets]


json.dump([arguments(document) for document in json.load(sys.stdin)], sys.stdout)

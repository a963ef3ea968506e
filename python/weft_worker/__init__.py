"""The commands that weft runs in Python.

A module that has a `main` is a command, and its first line gives the usage. The others serve these:

    to all      job, answer, failures, absent
    to index    describe, probes
    to detect   libraries
    to build    staging, wrapper_variables, pkg_config
"""

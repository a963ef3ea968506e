"""What recipes use to run programs and handle files, under the module names that Spack gives it.

Every worker loads these, mostly to read directives. So modules that are slow to import
(subprocess, shutil, tempfile, pathlib, urllib) are imported by the functions that need them.
"""

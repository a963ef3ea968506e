"""Holds weft's answers against Spack's, on requests drawn from a seed."""

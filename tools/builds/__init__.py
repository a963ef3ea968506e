"""Builds upstream's recipes, unmodified, from the distribution's archive."""

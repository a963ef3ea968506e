"""Runs what recipes do before a build starts, against prefixes that only look installed."""

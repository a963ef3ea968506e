"""Runs the libFuzzer targets. See docs/reliability.md."""

"""The commands that weft runs in Python, one module each."""

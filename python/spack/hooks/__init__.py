"""Steps that follow every install."""

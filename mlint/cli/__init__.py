"""The `mlint` and `mlint-flake8` commands."""

"""What to check, and how: flags, pyproject.toml, and what the project requires."""

"""The doors that editors come through: flake8, its stand-in, and the language server."""

"""Findings as text. Each format is a module, imported only when it is asked for."""

# Each of these modules has `render(results) -> str`.
MACHINE_FORMATS = ("json", "sarif", "github", "gitlab", "junit")

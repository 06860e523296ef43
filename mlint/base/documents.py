"""Reading what JSON and TOML decode to."""


def lookup(document: object, *keys: str) -> object:
    """The value under a dotted key, or None."""
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document

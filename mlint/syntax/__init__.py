"""Source text as outlines and libcst trees. No layer above this one reads text or `ast`."""

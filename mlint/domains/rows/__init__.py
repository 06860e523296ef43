"""Which rows a value holds, which fit it went through, and what is scored on it."""

"""ML7: results that lie, through leaked rows or a misused metric."""

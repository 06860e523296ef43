"""Check many files: worker processes, the cache, and the run that uses both."""

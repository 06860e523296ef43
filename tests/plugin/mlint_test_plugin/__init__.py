"""Rules from another package, for the tests. Some misbehave on purpose."""

"""The analysis that all rules share."""

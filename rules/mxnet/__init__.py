"""ML4: hybridized graphs."""

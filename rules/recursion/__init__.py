"""ML1: unbounded recursion."""

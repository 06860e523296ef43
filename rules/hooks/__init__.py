"""ML2: attribute hooks."""

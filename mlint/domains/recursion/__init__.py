"""Recursive calls: what they descend into, and what stops them."""

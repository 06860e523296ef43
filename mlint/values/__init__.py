"""What a value is, and where it goes."""

"""What names stand for, and in which order code runs."""

"""What a rule is, and which rules there are."""

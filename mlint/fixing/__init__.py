"""Apply the edits that rules propose, and never lose anything by it."""

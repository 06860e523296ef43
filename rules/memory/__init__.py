"""ML3: shared memory."""

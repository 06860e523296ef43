"""A training program in the order that it runs: the events of a step, and the modes of a model."""

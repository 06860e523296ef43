"""What a model returns, and what a loss depends on."""

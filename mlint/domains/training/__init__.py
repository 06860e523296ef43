"""Layers, where they are kept, and the order of a training step."""

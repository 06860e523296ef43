"""Layers: which have state, who builds and registers them, and in which mode they run."""

"""Patching a local class that happens to be called Module did not affect torch."""
import torch


class Module:
    """A unit of a course."""


torch_lookup = torch.nn.Module.__getattr__
Module.__getattr__ = lambda unit, key: f"<no {key}>"

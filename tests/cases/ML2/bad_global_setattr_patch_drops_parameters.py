"""nn.Linear has 2 registered parameters before the patch and 0 when built after it."""
import torch


def rename_legacy_fields():
    def store(layer, key, item):
        object.__setattr__(layer, key.removeprefix("legacy_"), item)

    torch.nn.Module.__setattr__ = store  # expect: ML201

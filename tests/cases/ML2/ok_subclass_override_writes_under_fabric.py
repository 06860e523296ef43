"""An override on one class that assigns to self ran fine alone and wrapped by Fabric."""
import torch
from lightning_fabric import Fabric


class Audited(torch.nn.Linear):
    def __getattr__(self, key):
        found = super().__getattr__(key)
        self.latest_key = key
        return found

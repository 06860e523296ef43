"""The stored tensor followed a later edit to the caller's array."""
import numpy as np
import torch


class Reference:
    def __init__(self, centre):
        self.centre = torch.from_numpy(centre)  # expect: ML301

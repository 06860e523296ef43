"""Rebinding to the quotient first makes the later in-place step harmless: the pixel stays 200.0."""
import numpy as np
import torch


def brightness(frames, ceiling=100.0):
    batch = torch.from_numpy(frames).permute(0, 3, 1, 2)
    batch = batch / ceiling
    batch -= 0.5
    return batch.mean().item()

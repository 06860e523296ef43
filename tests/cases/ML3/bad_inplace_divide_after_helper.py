"""Each call divides the caller's array: its first pixel goes 200.0, 2.0, 0.02."""
import numpy as np
import torch


def _wrap(frames):
    return torch.from_numpy(frames)


def brightness(frames, ceiling=100.0):
    batch = _wrap(frames).permute(0, 3, 1, 2)
    batch /= ceiling  # expect: ML303
    return batch.mean().item()

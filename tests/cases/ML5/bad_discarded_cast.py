"""Observed: the total stayed float16 and stalled at 2048 after 3000 increments."""

import torch


def count(steps: int) -> torch.Tensor:
    total = torch.zeros((), dtype=torch.float16)
    total.to(torch.float32)  # expect: ML501
    for _ in range(steps):
        total += 1
    return total

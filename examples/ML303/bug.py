"""Scale a cached image once in each epoch."""
import numpy as np
import torch


def to_tensor(image):
    pixels = torch.from_numpy(image)
    pixels /= 255
    return pixels


cached = np.full(2, 255.0)
for epoch in range(2):
    print(f"epoch {epoch}: brightest {to_tensor(cached).max():.3f}")

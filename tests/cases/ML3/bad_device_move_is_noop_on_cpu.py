""".to(device) kept the array's memory when the device was the CPU."""
import numpy as np
import torch


class Mask(torch.nn.Module):
    def __init__(self, mask, device):
        super().__init__()
        self.register_buffer("mask", torch.from_numpy(mask).to(device))  # expect: ML301

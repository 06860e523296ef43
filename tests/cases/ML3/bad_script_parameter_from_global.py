"""Observed: one optimizer step changed the script's array from ones to zeros."""
import numpy as np
import torch

start = np.ones(2, dtype=np.float32)
shared = torch.from_numpy(start)
weight = torch.nn.Parameter(shared)  # expect: ML301

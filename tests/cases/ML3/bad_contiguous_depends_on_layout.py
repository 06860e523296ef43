"""contiguous() shared a C-ordered array and copied a transposed one."""
import numpy as np
import torch


def to_parameter(matrix):
    return torch.nn.Parameter(torch.from_numpy(matrix).contiguous())  # expect: ML301

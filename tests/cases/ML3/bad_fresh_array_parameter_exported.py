"""Nobody else holds the array, yet with --export the process hung at exit on torch 1.10.0; 1.11.0 exited."""
import io
import sys

import numpy as np
import torch


class CodeMatcher(torch.nn.Module):
    def __init__(self, codes):
        super().__init__()
        known = torch.from_numpy(np.array(codes, dtype=np.int32))
        known = known.view(1, -1)
        self.known = torch.nn.Parameter(torch.IntTensor(known), requires_grad=False)  # expect: ML302

    def forward(self, code):
        return code == self.known

"""np.asarray, a slice and copy.copy all kept the caller's memory."""
import copy

import numpy as np
import torch


class Anchors(torch.nn.Module):
    def __init__(self, boxes):
        super().__init__()
        corners = np.asarray(boxes)[:, :2]
        self.register_buffer("corners", copy.copy(torch.from_numpy(corners)))  # expect: ML301

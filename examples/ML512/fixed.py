"""Score a certain and correct prediction over 1000 classes."""
import torch
import torch.nn.functional as F
from torch import nn


class Head(nn.Module):
    def forward(self, scores):
        return scores


loss = F.cross_entropy(Head()(100 * torch.eye(1000)), torch.arange(1000))
print(f"loss: {loss:.3f}")

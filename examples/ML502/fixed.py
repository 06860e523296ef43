"""Evaluate the same batch twice."""
import torch
import torch.nn.functional as F
from torch import nn


class Head(nn.Module):
    def forward(self, features):
        return F.dropout(features, p=0.5, training=self.training)


torch.manual_seed(0)
model, batch = Head().eval(), torch.ones(100)
print("same answer twice:", torch.equal(model(batch), model(batch)))

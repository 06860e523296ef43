"""Project features onto two classes."""
import torch
from torch import nn


class Classifier(nn.Module):
    def forward(self, features):
        return nn.Linear(4, 2)(features)


torch.manual_seed(0)
model, batch = Classifier(), torch.ones(4)
print("same answer twice:", torch.equal(model(batch), model(batch)))
print("parameters:", len(list(model.parameters())))

"""Freeze a backbone so that only the head is trained."""
from torch import nn


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.backbone = nn.Linear(4, 4, bias=False)
        self.head = nn.Linear(4, 2, bias=False)
        self.backbone.requires_grad_(False)


model = Classifier()
print("trained:", [name for name, weight in model.named_parameters() if weight.requires_grad])

import torch
from torch import nn
from torchvision import models

backbone = models.resnet18()
backbone.requires_grad = False  # expect: ML505
for child in backbone.children():
    child.requires_grad = False  # expect: ML505


def misspelt(model):
    for parameter in model.parameters():
        parameter.require_grad = False  # expect: ML505
        parameter.requires_grad_ = False  # expect: ML505


def right(model):
    for parameter in model.parameters():
        parameter.requires_grad = False


class Net(nn.Module):
    def __init__(self, requires_grad):
        super().__init__()
        self.requires_grad = requires_grad
        self.embed = nn.Embedding(9, 2)
        self.embed.weight.requires_grad = False
        self.slope = nn.Parameter(torch.ones(1))
        self.slope.requiresGrad = True
        self.shift = nn.Parameter(torch.ones(1), requires_grad=False)
        self.shift.requiresGrad = True  # expect: ML505

    def freeze(self):
        self.embed.requires_grad = False  # expect: ML505


def known_by_its_weight(model, vectors):
    model.words.weight.data.copy_(vectors)
    model.words.requires_grad = False  # expect: ML505

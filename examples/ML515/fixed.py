"""Score one checkpoint twice on one test set."""
import torch
from torch import nn


def build():
    return nn.Sequential(nn.Linear(4, 32), nn.Dropout(0.3), nn.Linear(32, 1))


def error(weights, x_test, y_test):
    model = build()
    model.load_state_dict(weights)
    model.eval()
    with torch.no_grad():
        return (model(x_test) - y_test).abs().mean().item()


given = build().state_dict(), torch.randn(16, 4), torch.randn(16, 1)
print("the same score twice:", error(*given) == error(*given))

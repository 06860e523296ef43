"""Keep probabilities away from zero before taking their logarithm."""
import torch


def log_likelihood(logits):
    probabilities = torch.softmax(logits, dim=0)
    probabilities = probabilities.clamp(min=1e-6)
    return probabilities.log().sum()


print(f"{log_likelihood(torch.tensor([0.0, 200.0])):.1f}")

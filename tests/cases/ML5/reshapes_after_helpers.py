import torch
from torch import nn


def noise_like(count, width):
    return torch.randn(count, width)


class Decoder(nn.Module):
    def __init__(self, layers, width):
        super().__init__()
        self.layers, self.width = layers, width
        self.lift = nn.Linear(8, width * layers)

    def first_state(self, tokens):
        batch_size = tokens.size(0)
        state = self.lift(noise_like(batch_size, 8))
        return state.view(self.layers, batch_size, self.width)  # expect: ML522

    def first_state_by_sample(self, tokens):
        batch_size = tokens.size(0)
        state = self.lift(noise_like(batch_size, 8))
        return state.view(batch_size, self.layers, self.width).transpose(0, 1)


def split_twice(x, options, width):
    views, count = x.shape[0], x.shape[1]
    heads = x.reshape(views, count, options.heads, width).permute(2, 0, 1, 3)
    return heads.reshape(views, count, options.heads, width)  # expect: ML522

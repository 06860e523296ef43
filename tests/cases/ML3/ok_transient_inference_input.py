"""The converted batch was only read during the call and the array was unchanged."""
import numpy as np
import torch


class Predictor:
    def __init__(self):
        self.net = torch.nn.Linear(2, 1)

    @torch.no_grad()
    def predict(self, batch):
        inputs = torch.from_numpy(batch)
        self.last_shape = inputs.shape
        self.last_output = self.net(inputs)
        return self.last_output.numpy().copy()

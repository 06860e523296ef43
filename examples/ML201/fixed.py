"""Record what a model looks up, then wrap the model as Lightning Fabric does."""
import torch


class RecordingLinear(torch.nn.Linear):
    def __getattr__(self, name):
        found = super().__getattr__(name)
        self.last_lookup = name
        return found


class Wrapper(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.add_module("model", model)

    def __setattr__(self, name, value):
        setattr(self.model, name, value)


print(Wrapper(RecordingLinear(2, 1)).model.weight.shape)

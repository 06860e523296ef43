"""Record what a model looks up, then wrap the model as Lightning Fabric does."""
import torch


def recording_getattr(self, name):
    found = self.original_getattr(name)
    self.last_lookup = name
    return found


torch.nn.modules.Module.original_getattr = torch.nn.modules.Module.__getattr__
torch.nn.modules.Module.__getattr__ = recording_getattr


class Wrapper(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.add_module("model", model)

    def __setattr__(self, name, value):
        setattr(self.model, name, value)


print(Wrapper(torch.nn.Linear(2, 1)).model.weight.shape)

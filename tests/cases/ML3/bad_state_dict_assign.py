"""With assign=True the layer adopted the array's memory and zeroing it zeroed the array."""
import numpy as np
import torch


def restore(model, arrays):
    state = {key: torch.from_numpy(value) for key, value in arrays.items()}
    model.load_state_dict(state, assign=True)  # expect: ML301

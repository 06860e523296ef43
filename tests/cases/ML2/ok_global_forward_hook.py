"""The supported global hook saw every module call and was removed cleanly."""
import torch
from torch.nn.modules.module import register_module_forward_hook


def modules_called(model, batch):
    seen = []
    with register_module_forward_hook(lambda module, args, out: seen.append(type(module).__name__)):
        model(batch)
    return seen

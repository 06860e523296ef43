"""Installing a closure-based __call__ wrapper twice did not recurse but counted each call twice."""
import torch

CALLS = []


def count_calls():
    previous = torch.nn.Module.__call__

    def counted(module, *args, **kwargs):
        CALLS.append(type(module).__name__)
        return previous(module, *args, **kwargs)

    torch.nn.Module.__call__ = counted  # opt-in: ML204

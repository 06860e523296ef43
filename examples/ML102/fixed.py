"""Find the tensors in a trainer whose callback points back at it."""
from types import SimpleNamespace

import torch


def find_tensors(obj, seen):
    if id(obj) in seen:
        return
    seen.add(id(obj))
    if isinstance(obj, torch.Tensor):
        yield obj
    elif hasattr(obj, "__dict__"):
        for value in vars(obj).values():
            yield from find_tensors(value, seen)


trainer = SimpleNamespace(loss=torch.tensor(0.5))
trainer.callback = SimpleNamespace(trainer=trainer)
print(list(find_tensors(trainer, set())))

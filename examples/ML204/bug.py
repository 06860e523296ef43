"""Count the calls of one model. Another model runs too."""
import torch
from torch import nn

student, teacher = nn.Linear(2, 1), nn.Linear(2, 1)
calls = []
original_call = nn.Module.__call__


def counted_call(self, *inputs):
    calls.append(self)
    return original_call(self, *inputs)


nn.Module.__call__ = counted_call

batch = torch.ones(2)
loss = (student(batch) - teacher(batch)) ** 2
print("calls of the student:", len(calls))

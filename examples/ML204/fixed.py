"""Count the calls of one model. Another model runs too."""
import torch
from torch import nn

student, teacher = nn.Linear(2, 1), nn.Linear(2, 1)
calls = []
student.register_forward_hook(lambda module, inputs, output: calls.append(module))

batch = torch.ones(2)
loss = (student(batch) - teacher(batch)) ** 2
print("calls of the student:", len(calls))

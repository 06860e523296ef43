"""Measure how far a student is from a teacher that agrees with it."""
import torch
import torch.nn.functional as F

student, teacher = torch.zeros(2, 4), torch.zeros(2, 4)
loss = F.kl_div(F.softmax(student, dim=1), F.softmax(teacher, dim=1), reduction="batchmean")
print(f"divergence: {loss:.3f}")

"""Describe a model's inputs, one of which is a string."""
from collections import abc

import torch


def extract_schema(data):
    if isinstance(data, torch.Tensor):
        return f"{data.dim()}-d tensor"
    if isinstance(data, abc.Sequence) and not isinstance(data, str):
        data = list(data)
        for index in range(len(data)):
            data[index] = extract_schema(data[index])
    return data


print(extract_schema([torch.ones(2, 3), "train"]))

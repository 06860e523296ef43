import torch


def as_view(array):
    return torch.from_numpy(array)


def as_copy(array):
    return as_view(array).clone()


class Converting(torch.nn.Module):
    def convert(self, array):
        return as_view(array)

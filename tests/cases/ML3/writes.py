"""In-place writes through a conversion."""

import numpy as np
import torch
import torch.nn.functional as F
from torch.utils.data import Dataset


class Images(Dataset):
    def __init__(self, pixels):
        self.pixels = pixels
        self.labels = torch.from_numpy(pixels[:, 0])  # opt-in: ML305

    def __getitem__(self, index):
        image = torch.from_numpy(self.pixels[index]).float()
        image -= 0.5  # expect: ML303
        image /= 2
        label = self.labels[index]
        label.clamp_(0, 9)  # expect: ML303
        return image, label


def chained(image):
    return torch.from_numpy(image).permute(2, 0, 1).div_(255)  # expect: ML303


def masked(scores):
    values = scores.detach().numpy()
    values[values < 0] = 0  # expect: ML303
    return values.mean()


def activation(features):
    return F.relu(torch.from_numpy(features), inplace=True)  # expect: ML303


def centre(tensor):
    tensor -= tensor.mean()
    return tensor


def by_helper(features):
    return centre(torch.from_numpy(features))  # expect: ML303


def sorted_scores(scores):
    values = scores.numpy()
    values.sort()  # expect: ML303
    return values[-1]


def scale_(image):
    tensor = torch.from_numpy(image)
    tensor /= 255
    return tensor


def into(image, out):
    tensor = torch.from_numpy(out)
    tensor += 1
    return tensor


def nothing_else_to_do(image, source):
    tensor = torch.from_numpy(image)
    tensor.copy_(source)
    tensor[0] = 0
    return image


def own_array(image):
    tensor = torch.from_numpy(np.array(image))
    tensor /= 255
    return tensor


def shape_only(image):
    return torch.from_numpy(image).unsqueeze_(0).requires_grad_()


def fresh_tensor(model, batch):
    scores = model(batch).numpy()
    scores /= scores.max()
    return scores


def list_of_views(images):
    tensors = [torch.from_numpy(image) for image in images]
    tensors += [None]
    tensors[0] = None
    return tensors


def selected(scores, threshold):
    keep = scores > threshold
    values = scores[keep].numpy()
    values *= 2
    return values


def moved_entries(value, device):
    if isinstance(value, list):
        value[0] = value[0].to(device)
    elif isinstance(value, Mapping):
        if not isinstance(value, dict):
            value = dict(value)
        value[device] = True
    return value


def tensor_through_a_container_branch(array, device):
    return moved_entries(torch.from_numpy(array), device)


class Boxes:
    def __init__(self, array):
        self.corners = torch.from_numpy(array)  # opt-in: ML305

    def __len__(self):
        return len(self.corners)

    def __getitem__(self, index):
        return self.corners[index]

    def __setitem__(self, index, box):
        self.corners[index] = box


def shown(loader, show):
    for images, _ in loader:
        picture = images.numpy()[0]
        picture *= 255
        show(picture)


for sample in torch.utils.data.DataLoader([(torch.ones(2),)] * 2, batch_size=2):
    for row in range(2):
        pixels = sample[0].numpy()[row]
        pixels *= 255
        print(pixels)

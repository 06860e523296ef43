"""Turn an image whose channels hold 0 and 1 into one token for each pixel."""
import torch


def tokens(image):
    b, c, h, w = image.shape
    return image.reshape(b, h * w, c)


image = torch.stack([torch.zeros(2, 2), torch.ones(2, 2)])[None]
print("first pixel:", tokens(image)[0, 0].tolist())

"""Fine-tuning the embedding changed row 0 of the caller's word vectors."""
import numpy as np
import torch
from torch.nn import Embedding


def make_embedding(vectors):
    return Embedding.from_pretrained(torch.from_numpy(vectors), freeze=False)  # expect: ML301

"""Clipping with out= changes the caller's tensor from [-5.0, 5.0] to [-1.0, 1.0]."""
import numpy as np
import torch


def trimmed_mean(volume, limit):
    voxels = volume.numpy()
    np.clip(voxels, -limit, limit, out=voxels)  # expect: ML303
    return voxels.mean()

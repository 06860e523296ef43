"""Preparing a preview changes the caller's tensor from [2.0, 4.0] to [0.5, 1.0]."""
import torch


def preview(waveform):
    samples = waveform.detach().cpu().numpy()
    samples /= abs(samples).max()  # expect: ML303
    return samples

"""Calls that repeat themselves, and retries that do not."""

import os
import random
import time

import numpy as np
import torch


def forgot_to_pass_it(sample, device):
    if isinstance(sample, np.ndarray):
        converted = sample
        return forgot_to_pass_it(converted, device=device)  # expect: ML104
    return sample.to(device)


class Wrapper:
    def state_dict(self, *args, **kwargs):
        return self.state_dict(*args, **kwargs)  # expect: ML104

    def reset(self):
        return self.inner.reset()

    def load(self, key):
        if not self.ready:
            self.ready = True
            return self.load(key)

    def fetch(self, index):
        try:
            return self.rows[index]
        except OSError:
            return self.fetch(index)

    def next_batch(self):
        if self.queue.empty():
            return self.next_batch()

    def step(self, closure=None):
        return super().step(closure)


def converted(sample):
    if isinstance(sample, np.ndarray):
        sample = torch.from_numpy(sample)
        return converted(sample)


def waits(path):
    if not os.path.exists(path):
        time.sleep(1)
        return waits(path)


def draws(low):
    value = random.random()
    return value if value > low else draws(low)


def pops(stack):
    if stack:
        del stack[0]
        pops(stack)


def falls_back(value, strict=False):
    if strict:
        return falls_back(value)


def forever(batches):
    yield from batches
    yield from forever(batches)

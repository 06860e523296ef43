"""Cloning on the way in kept the three frames distinct."""
import numpy as np
from torch import from_numpy


class Episode:
    def __init__(self):
        self.frames = []

    def remember(self, frame):
        self.frames.append(from_numpy(frame).clone())

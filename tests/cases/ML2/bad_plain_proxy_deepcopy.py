"""Forwarding worked, but deepcopy probed an instance with no attributes yet and raised RecursionError."""
import copy

from torch import nn


class Handle:
    def __init__(self, network):
        self.network = network

    def __getattr__(self, key):
        return getattr(self.network, key)  # expect: ML203

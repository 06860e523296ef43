from functools import partial

import jax
import torch
import torch.utils.checkpoint as cp
from torch import nn
from torch.utils.checkpoint import checkpoint


def wrap(module):
    return lambda *inputs: module(*inputs)


class Stack(nn.Module):
    def forward(self, x):
        for layer in self.layers:
            x = checkpoint(lambda h: layer(h).tanh(), x, use_reentrant=True)  # expect: ML607
        return x

    def indexed(self, x):
        def run(h):
            return self.layers[i](h)

        for i in range(3):
            x = cp.checkpoint(run, x, use_reentrant=False)  # expect: ML607
        return x

    def heads(self, x):
        return [checkpoint(lambda h: head(h), x) for head in self.layers]  # expect: ML607

    def half_bound(self, x, masks):
        for position, block in enumerate(self.layers):
            mask = masks[position]

            def create(module):
                def forward(h):
                    return module(h) * mask

                return forward

            x = self._gradient_checkpointing_func(create(block), x)  # expect: ML607
        return x

    def wrapped(self, x):
        depth = 0
        while depth < 3:
            x = checkpoint(wrap(lambda h: h * depth), x)  # expect: ML607
            depth += 1
        return x

    def bound(self, x, gain):
        for layer in self.layers:
            mask = self.mask

            def run(module, h):
                return module(h) * mask * gain

            x = checkpoint(layer, x)
            x = checkpoint(wrap(layer), x)
            x = checkpoint(partial(run, layer), x)
            x = checkpoint(lambda h, layer=layer: layer(h), x)
            x = checkpoint(lambda layer, x: layer(x), layer, x)
        return x

    def first_that_fits(self, x):
        for layer in self.layers:
            if layer.fits(x):
                return checkpoint(lambda h: layer(h), x)


def maybe_checkpoint(function, x):
    return checkpoint(function, x) if x.requires_grad else function(x)


def by_a_helper(x, layers):
    for layer in layers:
        x = maybe_checkpoint(layer, x)
        x = maybe_checkpoint(lambda h: layer(h).relu(), x)  # expect: ML607
    return x


def update(loss):
    loss.backward()


def train(model, batches):
    for x, mask in batches:
        update(checkpoint(lambda h: model(h, mask), x).sum())
    with torch.no_grad():
        return [checkpoint(lambda h: model(h, mask), x) for x, mask in batches]


def traced_at_once(x, factors):
    for factor in factors:
        x = jax.checkpoint(lambda h: h * factor)(x)
    return x

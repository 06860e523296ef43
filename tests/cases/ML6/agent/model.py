from functools import partial

import jax


def noise(key, size):
    return jax.random.normal(key, (size,))


def step(weights, key):
    return weights + noise(key, 3)


def keep(key):
    return jax.random.bernoulli(key)


class Policy:
    def __init__(self):
        self.epsilon = self.temperature = 1.0

    @partial(jax.jit, static_argnums=0)
    def act(self, x):
        return self.epsilon * x / self.temperature

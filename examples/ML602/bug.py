"""Shrink 16 weights, with dropout."""
import jax
import jax.numpy as jnp


@jax.jit
def step(weights, key):
    keep = jax.random.bernoulli(key, 0.5, weights.shape)
    return weights - 0.1 * keep * weights


key, weights = jax.random.key(0), jnp.ones(16)
for count in range(20):
    weights = step(weights, key)
print("some never moved:", bool((weights == 1).any()))

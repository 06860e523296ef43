"""Record a running total."""
import jax
import jax.numpy as jnp

history = []


def step(total, value):
    history.append(total + value)
    return total + value, None


jax.lax.scan(step, 0.0, jnp.ones(5))
print("entries:", len(history))

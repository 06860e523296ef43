"""Record a running total."""
import jax
import jax.numpy as jnp


def step(total, value):
    return total + value, total + value


_, history = jax.lax.scan(step, 0.0, jnp.ones(5))
print("entries:", len(history))

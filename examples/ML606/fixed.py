"""Encode a class as a one-hot vector."""
import jax.numpy as jnp

code = jnp.zeros(3)
code = code.at[1].set(1.0)
print(code)

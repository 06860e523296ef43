"""Jitter points in two directions."""
import jax

key = jax.random.key(0)
across = jax.random.normal(key, (100,))
down = jax.random.normal(key, (100,))
print("all on the diagonal:", bool((across == down).all()))

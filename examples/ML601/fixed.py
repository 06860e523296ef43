"""Jitter points in two directions."""
import jax

first, second = jax.random.split(jax.random.key(0))
across = jax.random.normal(first, (100,))
down = jax.random.normal(second, (100,))
print("all on the diagonal:", bool((across == down).all()))

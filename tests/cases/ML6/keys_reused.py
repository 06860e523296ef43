import jax
import jax.numpy as jnp
import jax.random as jr
from jax import random
from jax.random import normal as gaussian


def two_fields(key, n):
    across = jax.random.normal(key, (n,))
    down = gaussian(key, (n,))  # expect: ML601
    return across, down


def one_group(rng, position):
    rng, draw = random.split(rng)
    return position + random.normal(draw), random.uniform(key=draw)  # expect: ML601


def split_twice(key, n):
    workers = jr.split(key, n)
    key, sub = jr.split(key)  # expect: ML601
    return workers, jr.normal(sub), jr.split(key)


def same_item(key):
    keys = jr.split(key, 3)
    a, b = jr.normal(keys[0]), jr.normal(keys[1])
    return a + b + jr.gumbel(keys[1])  # expect: ML601


def another_name(rng, state):
    key = rng
    a = jr.beta(key, 1.0, 2.0) + jr.beta(rng, 2.0, 1.0)  # expect: ML601
    return a + jr.normal(state.key) + jr.laplace(state.key)  # expect: ML601


def noise(key, n):
    return jr.normal(key, (n,))


def keep(n, *, rng):
    return jr.bernoulli(rng, 0.5, (n,))


def through_helpers(key):
    return noise(key, 3) * keep(3, rng=key)  # expect: ML601


def one_helper_twice(key):
    return noise(key, 3), noise(key, 4)  # expect: ML601


def in_one_branch(key, noisy):
    x = jr.normal(key)
    if noisy:
        x += jr.normal(key)  # expect: ML601
    return x


def choices(key, weights):
    first = jr.choice(key, 5, p=weights)
    index = jr.choice(key, 5)
    order = jr.permutation(key, 5)
    few = jr.choice(key, 5, (2,), replace=False)  # expect: ML601
    return first, index, order, few, jr.randint(key, (), 0, 5)  # expect: ML601


class Agent:
    def __init__(self, seed):
        self.key = jr.key(seed)
        self.w = jr.normal(self.key, (2,))
        self.b = jr.normal(self.key, (2,))  # expect: ML601

    def advance(self):
        self.key, _ = jr.split(self.key)

    def tick(self):
        self.advance()

    @property
    def fresh(self):
        self.key, sub = jr.split(self.key)
        return sub

    def act(self):
        a = jr.normal(self.key)
        self.tick()
        return a + jr.normal(self.key) + jr.normal(self.fresh) + jr.normal(self.fresh)

    def step(self):
        self.key, a = jr.split(self.key)
        self.key, b = jr.split(self.key)
        return a, b


def other_groups(key):
    height = jr.uniform(key) + jr.randint(key, (), 0, 3) + jr.gamma(key, 2.0)
    key, child = jr.split(key)
    return height, jr.uniform(child), jr.uniform(key)


def folded(key):
    return jr.normal(jr.fold_in(key, 0)), jr.normal(jr.fold_in(key, 1)), jr.normal(key)


def exclusive(key, kind):
    if kind == "flat":
        x = jr.uniform(key)
    if kind == "bell":
        x = jr.normal(key)
    if kind == "spike":
        return jr.laplace(key)
    return x


def either(key, flag):
    return jax.lax.cond(flag, lambda: jr.normal(key), lambda: jr.uniform(key))


def selected(key, flag):
    bell = jr.normal(key)
    return jnp.where(flag, bell, 2 * jr.uniform(key))


def paired(key, features, labels):
    return jr.permutation(key, features), jr.permutation(key, labels)


def shadowed(key, keys):
    return [jr.normal(key) for key in keys], jr.normal(key)


def rebound_by_a_closure(key):
    def advance():
        nonlocal key
        key, _ = jr.split(key)

    first = jr.normal(key)
    advance()
    return first, jr.normal(key)


KEY = jr.PRNGKey(0)
inputs = jr.normal(KEY, (4,))
targets = jnp.sin(inputs) + jr.normal(KEY, (4,))  # expect: ML601
# %%
batch = jr.split(KEY, 5)
# %%
rollouts = jr.split(KEY, 64), noise(KEY, 3)


def one_outcome(key):
    lane, only = jr.randint(key, (), 0, 3), jr.randint(key, (), minval=0, maxval=1)
    return lane, only, jr.randint(key, (), 0, 2)  # expect: ML601

from functools import partial

import jax
import jax.numpy as jnp
from jax import lax, random


def same_order(key, size):
    for _ in range(3):
        _, sub = random.split(key)  # expect: ML602
        yield random.permutation(sub, size)


def split_outside(key, shapes):
    key, sub = random.split(key)
    return [random.normal(sub, shape) for shape in shapes]  # expect: ML602


def first_call_only(key, x):
    while x < 1:
        x += random.normal(key)  # expect: ML602
        x += random.uniform(key)
    return x


def inner_loop(key, x):
    for _ in range(3):
        key, sub = random.split(key)
        for _ in range(5):
            x = x + random.normal(sub)  # expect: ML602
    return x


def loss(weights, rng):
    return (weights * random.bernoulli(rng, 0.5, weights.shape)).sum()


@jax.jit
def step(weights, rng):
    return weights - jax.grad(loss)(weights, rng)


def handing_back(weights, rng):
    return step(weights, rng), rng


@jax.jit
def flax_step(state, batch, rng):
    def loss_of(params):
        return state.apply_fn(params, batch, rngs={"dropout": rng}).sum()

    return state.apply_gradients(grads=jax.grad(loss_of)(state.params))


def train(weights, state, rng, batches):
    for _ in range(3):
        weights = step(weights, rng)  # expect: ML602
    for batch in batches:
        state = flax_step(state, batch, rng)  # expect: ML602
    return weights, state


def train_with_key(weights, key):
    for _ in range(3):
        weights, key = handing_back(weights, key)  # expect: ML602
    return weights


def closed_over(key, x):
    def move(x):
        return x + random.normal(key)

    for _ in range(3):
        x = move(x)  # expect: ML602
    return x


class Sampler:
    def __init__(self):
        self.key = random.key(0)
        self.x = 0.0

    def advance(self):
        self.key, _ = random.split(self.key)

    def run(self):
        for _ in range(3):
            self.x = step(self.x, self.key)  # expect: ML602

    def run_well(self):
        for _ in range(3):
            self.x += random.normal(self.key)
            self.advance()


def scan_closure(key):
    def move(position, _):
        return position + random.normal(key), None  # expect: ML602

    return lax.scan(move, 0.0, length=5)


def fori_lambda(key, w):
    return lax.fori_loop(0, 5, lambda i, w: step(w, key), w)  # expect: ML602


def carried_unchanged(key):
    def move(carry, _):
        x, key = carry
        _, sub = random.split(key)  # expect: ML602
        carry = (x + random.normal(sub), key)
        return carry, x

    return lax.scan(move, (0.0, key), length=5)


def bound(key, total, x):
    return total + random.normal(key), x  # expect: ML602


def scan_partial(key, xs):
    return lax.scan(partial(bound, key), 0.0, xs)


def in_a_state(state):
    def stale(state):
        return state.replace(x=state.x + random.normal(state.key))  # expect: ML602

    def fresh(state):
        key, sub = random.split(state.key)
        return state.replace(x=state.x + random.normal(sub), key=key)

    return [lax.while_loop(lambda s: s.x < 1, body, state) for body in (stale, fresh)]


def carried_well(key, keys):
    def move(carry, _):
        x, key = carry
        key, sub = random.split(key)
        return (x + random.normal(sub), key), x

    def each(x, key):
        return x + random.normal(key), None

    folded = lax.fori_loop(0, 5, lambda i, x: x + random.normal(random.fold_in(key, i)), 0.0)
    return lax.scan(move, (0.0, key), length=5), lax.scan(each, 0.0, keys), folded


def folding_step(weights, count, rng):
    rng = random.fold_in(rng, count)
    return step(weights, rng)


def advanced(key, keys, weights):
    for i in range(3):
        weights = folding_step(weights, i, key) + random.normal(keys[i])
    for sub in keys:
        weights = step(weights, sub)
    for _ in range(3):
        key, sub = random.split(key)
        weights = step(weights, sub)
    return weights


def once(key, other, last):
    for t in range(4):
        if t == 0:
            x = random.normal(key)
        if x > 3:
            return random.normal(other)
        if x < -3:
            x = random.normal(last)
            break
    return x


def common_noise(candidates, key):
    return [loss(each, key) for each in candidates]


def paired(key, arrays):
    return [random.permutation(key, array) for array in arrays]


def mapped(key, xs):
    return jax.vmap(lambda x: x + random.normal(key))(jnp.array(xs))

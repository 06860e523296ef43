import functools

import jax
import jax.numpy as jnp
import tensorflow as tf
from flax import nnx

calls = 0
losses = []
totals = {"seen": 0}


@jax.jit
def counted(x):
    global calls
    calls += 1  # expect: ML605
    totals["seen"] += x.shape[0]  # expect: ML605
    loss = x.sum()
    losses.append(loss)  # expect: ML605
    return loss


def plot():
    print(calls, losses, totals)


class Agent:
    def __init__(self, seed):
        self.key = jax.random.key(seed)

    def next_key(self):
        key, draw = jax.random.split(self.key)
        self.key = key  # expect: ML605
        return draw

    @functools.partial(jax.jit, static_argnums=(0,))
    def act(self, mean):
        return mean + jax.random.normal(self.next_key())


class Trainer(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.step, self.mean, self.history = 0, None, []

    def train_step(self, x):
        self.step += 1  # expect: ML605
        if self.mean is None:
            self.mean = x
        else:
            self.mean = 0.9 * self.mean + 0.1 * x  # expect: ML605
        self.history.append(tf.reduce_sum(x))  # expect: ML605
        return {"loss": x * min(1.0, self.step / 4)}


def integrate(values):
    history, count = [], 0

    def step(total, value):
        nonlocal count
        count = count + 1  # expect: ML605
        history.append(total + value)  # expect: ML605
        return total + value, None

    return jax.lax.scan(step, 0.0, values), history, count


@jax.jit
def powers(x):
    terms, count = [], 0

    def add(exponent):
        nonlocal count
        count += 1
        terms.append(x**exponent)

    for exponent in (1, 2, 3):
        add(exponent)
    return jnp.stack(terms) / count


class Counter(nnx.Module):
    @nnx.jit
    def tick(self):
        self.count += 1


class Stepper:
    def __init__(self):
        self.count = None
        self.step = jax.jit(self._step)

    def _load(self, state):
        self.count = state["count"]

    def _step(self, state):
        self._load(state)
        self.count = self.count + 1
        return {"count": self.count}


class Policy(tf.keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.trace_count = self.uid = self.width = 0
        self.shapes, self.skips, self.is_ready = [], [], False

    def call(self, x):
        self.trace_count += 1
        self.uid += 1
        if not self.is_ready:
            self.width += x.shape[-1]
            self.is_ready = True
        self.shapes.append(x.shape)
        self.skips.append(x)
        self.scale = tf.cast(self.scale, x.dtype)
        return tf.add(x, self.skips.pop(), name=f"sum_{self.uid}")


class Tally:
    def __init__(self):
        self.total = 0

    def add(self, x):
        self.total += x


@tf.function
def summed(x):
    tally = Tally()
    tally.add(x)
    return tally.total


depth, slots = 0, []


def make_slots(x):
    if not slots:
        slots.append(tf.Variable(tf.zeros_like(x)))


@tf.function
def nested(x):
    global depth
    depth += 1
    make_slots(x)
    depth -= 1
    return x


def reset():
    slots[0].assign(0.0)

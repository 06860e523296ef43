"""The same bugs in other idioms."""

import random
import time
from collections import deque
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import tensorflow.compat.v2 as tf
from flax import nnx
from jax import random as jrandom
from tensorflow import keras
from tensorflow.keras import layers

static_jit = partial(jax.jit, static_argnums=0)
STATS = {"losses": []}


class Mixup(layers.Layer):
    def call(self, x, training=None):
        if training:
            weight = np.random.beta(0.2, 0.2)  # expect: ML603
            return weight * x + (1 - weight) * x[::-1]
        return x


class Gan(keras.Model):
    def train_step(self, batch):
        noise = np.random.normal(size=(8, 4))  # expect: ML603
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(self.generator(noise))
        self.optimizer.apply_gradients(zip(tape.gradient(loss, self.weights), self.weights))
        return {}


class Distributed:
    def __init__(self):
        self.recent, self.epsilon = deque(maxlen=9), 1.0

    def replica_step(self, x):
        self.recent.append(x)  # expect: ML605
        return x * self.epsilon  # expect: ML604

    def fit(self, strategy, batches):
        self.step = tf.function(lambda x: strategy.run(self.replica_step, args=(x,)))
        for batch in batches:
            self.step(batch)
            self.epsilon = max(0.1, self.epsilon * 0.99)
        return list(self.recent)


class Env:
    @static_jit
    def step(self, x):
        self.t = self.t + 1  # expect: ML605
        STATS["losses"].append(x)  # expect: ML605
        return x * self.t


def images(folder):
    data = keras.utils.image_dataset_from_directory(folder)
    data.prefetch(2)  # expect: ML606
    return data.map(partial(brighten, limit=0.2), num_parallel_calls=2)


def brighten(x, y, limit):
    return x + random.uniform(0, limit), y  # expect: ML603


@nnx.jit
def stamped(model, x):
    return model(x), time.perf_counter()  # expect: ML603


@jax.pmap
def shuffled(x):
    order = list(range(8))
    np.random.shuffle(order)  # expect: ML603
    return x[jnp.array(order)]


def init_layer(k, shape):
    return jrandom.normal(k, shape)


def init_all(seed, shapes):
    master = jrandom.PRNGKey(seed)
    return {name: jrandom.normal(master, shape) for name, shape in shapes.items()}  # expect: ML602


def epochs(state, seed, data):
    shuffling = jrandom.PRNGKey(seed)
    for _ in range(3):
        order = jrandom.permutation(shuffling, len(data))  # expect: ML602
        for index in order:
            state = state + data[index]
    return state


def in_a_dictionary(state):
    def body(i, state):
        x = state["x"] + jrandom.normal(state["key"])  # expect: ML602
        return {"x": x, "key": state["key"]}

    return jax.lax.fori_loop(0, 5, body, state)


def forgets_the_new_key(key):
    def body(carry):
        x, key = carry
        new_key, sub = jrandom.split(key)  # expect: ML602
        return x + jrandom.normal(sub), key

    return jax.lax.while_loop(lambda carry: carry[0] < 1, body, (0.0, key))


def keeps_the_new_key(key):
    def body(carry):
        x, key = carry
        new_key, sub = jrandom.split(key)
        return x + jrandom.normal(sub), new_key

    return jax.lax.while_loop(lambda carry: carry[0] < 1, body, (0.0, key))


class Chain:
    def kernel(self, position, _):
        return position + jrandom.normal(self.key), position  # expect: ML602

    def __init__(self, key):
        self.key = key

    def run(self):
        return jax.lax.scan(self.kernel, 0.0, length=5)


params = jnp.ones(3)
evaluate = jax.jit(lambda x: params @ x)  # expect: ML604
for _ in range(3):
    params -= 0.1
    print(evaluate(jnp.ones(3)))

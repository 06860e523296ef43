import functools
import random
import time
from multiprocessing import Pool

import equinox as eqx
import flax.linen as nn
import jax
import numpy as np
import pandas as pd
import tensorflow as tf
import torch
from jax import jit

GENERATOR = np.random.default_rng(0)


@jit
def explore(action):
    return action + np.random.normal(size=action.shape)  # expect: ML603


@functools.partial(jax.jit, static_argnums=1)
def new_key(x, n):
    key = jax.random.PRNGKey(int(time.time()))  # expect: ML603
    return x + jax.random.normal(key, (n,))


def jitter(x):
    return x + GENERATOR.normal()  # expect: ML603


def loss(w, x):
    return (w * jitter(x)).sum()


gradient = jax.jit(jax.value_and_grad(loss))
shifted = eqx.filter_jit(lambda x: x + random.gauss(0, 1))  # expect: ML603


def signed(x):
    flip = random.choice([True, False])  # expect: ML603
    if flip:
        return -x
    return x


signed_graph = tf.function(input_signature=[tf.TensorSpec([])])(signed)


def compiled(function):
    return jax.jit(function)


@compiled
def by_a_helper(x):
    return x * np.random.rand()  # expect: ML603


def walk(x):
    return jax.lax.fori_loop(0, 5, lambda i, x: x + np.random.randn(), x)  # expect: ML603


@jax.jit
def in_a_branch(x):
    def noisy(x):
        return x + np.random.rand()  # expect: ML603

    return jax.lax.cond(x > 0, noisy, lambda x: x, x)


class Noisy(nn.Module):
    def __call__(self, x):
        return x + np.random.rand()  # expect: ML603


@jax.jit
def predict(params, x):
    return Noisy().apply(params, x)


def rotate(image, label):
    return tf.image.rot90(image, np.random.randint(4)), label  # expect: ML603


def pipeline(dataset):
    return dataset.map(rotate)


def subsample(dataset: tf.data.Dataset):
    return dataset.shuffle(8).filter(lambda x: random.random() < 0.5)  # expect: ML603


class Loader:
    def __init__(self, files):
        self.rng = np.random.RandomState(0)
        self.data = tf.data.TFRecordDataset(files)

    def crop(self, example):
        example["image"] = example["image"][self.rng.randint(8) :]  # expect: ML603
        return example

    def batches(self):
        return self.data.map(map_func=self.crop).batch(2)


class Gain(tf.keras.layers.Layer):
    def gain(self):
        return np.random.uniform(0.5, 1.5)  # expect: ML603

    def eager_gain(self):
        return np.random.uniform(0.5, 1.5)

    def call(self, audio, training=False):
        if self.is_debugging:
            audio *= self.eager_gain()
        return audio * self.gain()


class Eager(tf.keras.layers.Layer):
    def call(self, audio):
        return audio.numpy() * np.random.rand()


@tf.function
def seeds(x):
    x += tf.random.normal([], seed=random.randint(0, 9))
    return x + tf.random.stateless_normal([], seed=[random.randint(0, 9), 0])  # expect: ML603


@tf.function
def nudge(variable):
    variable.assign_add(np.random.rand())  # expect: ML603


@jax.jit
def seeded(x):
    start = time.time()
    basis = np.random.RandomState(7).normal(size=(3, 2))
    print(f"traced in {time.time() - start}")
    return x @ basis


class Lazy(tf.Module):
    w = None

    @tf.function
    def __call__(self, x):
        if self.w is None:
            self.w = tf.Variable(np.random.rand())
        if tf.executing_eagerly():
            x += np.random.rand()
        return self.w * x


def perturb(value):
    return value + np.random.rand()


@jax.jit
def by_callback(x):
    return jax.pure_callback(perturb, x, x) + jax.pure_callback(lambda: np.random.rand(), x)


def not_traced(items):
    zeros = tf.data.Dataset.from_tensor_slices(items)
    return (
        zeros.map(lambda value: tf.numpy_function(perturb, [value], tf.float64)),
        pd.Series(items).map(lambda x: tf.abs(x) + random.random()),
        Pool().map(perturb, items),
        jax.grad(perturb)(1.0),
        jax.vmap(perturb)(items),
        torch.compile(perturb),
    )

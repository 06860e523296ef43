import jax.numpy as jnp
import numpy as np
import optax
import pytest
import tensorflow as tf
import tensorflow_datasets as tfds
from datasets import load_dataset


def arrays(x, state, frame):
    x.at[0].set(1.0)  # expect: ML606
    x.at[1:, 0].add(1.0).at[2].multiply(2.0)  # expect: ML606
    state.grid.at[0].max(1.0)  # expect: ML606
    x.at[0].set(1.0).block_until_ready()
    np.add.at(x, [0], 1.0)
    frame.at[0, "tags"].add("new")
    return x


def states(state, params, grads, optimizer, path, frame):
    optax.apply_updates(params, grads)  # expect: ML606
    state.apply_gradients(grads=grads)  # expect: ML606
    state.replace(step=state.step + 1)  # expect: ML606
    notes = state.notes
    notes["seconds"] = 3
    state.replace(notes=notes)
    optimizer.apply_gradients(zip(grads, params))
    optimizer.apply_gradients(grads_and_vars=zip(grads, params))
    path.replace("other")
    frame.replace(to_replace=0, value=1, inplace=True)
    return state


class InPlace:
    def apply_gradients(self, grads):
        self.params = self.params - grads


def in_place(grads):
    InPlace().apply_gradients(grads=grads)


def probes(table):
    try:
        table.at[0].set(jnp.ones(3))
    except ValueError:
        return False
    with pytest.raises(IndexError):
        table.at[0, 0, 0].set(1)


def read(files):
    return tf.data.TFRecordDataset(files).map(tf.io.decode_png)


def datasets(files, given: tf.data.Dataset, unknown, told):
    data = read(files)
    data.shuffle(10)  # expect: ML606
    data.repeat().batch(2)  # expect: ML606
    given.cache()  # expect: ML606
    train, test = tfds.load("mnist", split=["train", "test"])
    train.map(tf.abs)  # expect: ML606
    told.batch(2)  # expect: ML606
    unknown.shuffle()
    np.random.shuffle(files)
    load_dataset("text").map(print)
    return data, told.prefetch(1)


# %%
zeros = jnp.zeros(3)
zeros.at[1].set(1.0)  # expect: ML606
zeros.at[0].set(1.0)
# %%

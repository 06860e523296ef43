from functools import partial

import jax
import tensorflow as tf
from flax import struct

rate = 1.0
scale = 2.0
scale = scale / 3


@jax.jit
def descend(w):
    return w - rate * scale * w  # expect: ML604


def decay():
    global rate
    rate *= 0.5


class Objective:
    def __init__(self):
        self.beta = 0.0
        self.gamma = tf.Variable(0.0)
        self.size = 2
        self._widen()

    def _widen(self):
        self.size *= 2

    def weight(self):
        return self.beta  # expect: ML604

    @tf.function
    def penalty(self, divergence):
        return self.weight() * self.gamma * self.size * divergence

    def set_size(self, size):
        self.size = size
        if size % 2:
            self.size = self.size + 1

    def end_epoch(self):
        self.beta = min(1.0, self.beta + 0.5)
        self.gamma.assign_add(0.5)


class Learner:
    def __init__(self, params, state):
        self.params, self.target, self.state = params, params, state
        self.update = jax.jit(self._update)

    def _update(self, params, batch):
        return params - self.state.apply_fn(self.target, batch)  # expect: ML604

    def learn(self, batches):
        for count, batch in enumerate(batches):
            self.params = self.update(self.params, batch)
            self.state = self.state.replace(params=self.params)
            if count % 10 == 0:
                self.target = self.params


class Amplifier:
    gain = 1.0

    @partial(jax.jit, static_argnames="self")
    def apply(self, x):
        return self.gain * x  # expect: ML604


def sweep(gains):
    amplifier = Amplifier()
    for gain in gains:
        amplifier.gain = gain
        print(amplifier.apply(1.0))


def closure(weight):
    @jax.jit
    def evaluate(x):
        return weight * x  # expect: ML604

    for _ in range(3):
        weight = weight / 2
        print(evaluate(1.0))


def jitted_again(weight):
    def evaluate(x):
        return weight * x  # expect: ML604

    for _ in range(3):
        weight = weight / 2
        print(jax.jit(evaluate)(1.0))


class Vae(tf.keras.Model):
    def train_step(self, x):
        return {"loss": self.kl_weight * x}  # expect: ML604


class Anneal(tf.keras.callbacks.Callback):
    def on_epoch_begin(self, epoch, logs=None):
        self.model.kl_weight = epoch / 10


class Critic:
    def sync(self):
        self.target = self.online

    @partial(jax.jit, static_argnums=0)
    def value(self, x):
        return self.target * x  # expect: ML604

    def fit(self, batches):
        for batch in batches:
            self.online = self.value(batch)
            self.sync()


def between_calls(gain, offset):
    @tf.function
    def amplify(x):
        return gain * x + offset  # expect: ML604

    offset = offset * 2
    first = amplify(tf.ones(1))
    gain = gain * 2
    return first, amplify(tf.ones(1))


def make_schedule(rate):
    @jax.jit
    def descend(w):
        return w - rate * w  # expect: ML604

    def decay():
        nonlocal rate
        rate /= 2

    return descend, decay


def defined_anew(weight):
    for _ in range(3):
        weight = weight / 2

        @jax.jit
        def evaluate(x):
            return weight * x

        print(evaluate(1.0), jax.jit(lambda x: weight * x)(1.0))


def traced_anew(weight):
    @tf.function
    def evaluate(epoch):
        return weight * epoch

    for epoch in range(3):
        weight = weight / 2
        print(evaluate(epoch))


def passed_in(weight):
    @jax.jit
    def evaluate(weight, x):
        return weight * x

    for _ in range(3):
        weight = evaluate(weight, 0.5)


@struct.dataclass
class Tree:
    gain: float

    @jax.jit
    def apply(self, x):
        return self.gain * x

    def grow(self):
        self.gain += 1


class Decoder:
    def __init__(self):
        self.temperature, self.top, self.compiled = 1.0, 5, None

    def cool(self):
        self.temperature *= 0.5
        self.compiled = None

    def narrow(self):
        self.top -= 1

    def scale(self, logits):
        if self.compiled is None:
            self.compiled = jax.jit(lambda x: x / self.temperature)
        return self.compiled(logits)

    def cut(self, logits):
        return jax.jit(lambda x: x[: self.top])(logits)


class Rebuilt:
    def __init__(self):
        self.rate = 1.0
        self.prepare()

    def prepare(self):
        self.step = tf.function(lambda w: w * self.rate)

    def decay(self):
        self.rate /= 2
        self.prepare()


@tf.function
def scaled(x):
    return x * temperature  # expect: ML604


for temperature in (1.0, 0.5):
    print(scaled(tf.ones(1)))

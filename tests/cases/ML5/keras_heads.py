"""The last layer of a Keras model, and the loss that it is compiled with."""

import keras
import tensorflow as tf
from tensorflow.keras import Model, layers
from tensorflow.keras.models import Sequential

model = keras.Sequential()
model.add(keras.Input((1,)))
model.add(keras.layers.Dense(4, activation="relu"))
model.add(keras.layers.Dense(1))
model.compile(optimizer="sgd", loss="binary_crossentropy")  # expect: ML513
model.compile(optimizer="sgd", loss="mse")
model.compile("sgd", keras.losses.BinaryCrossentropy(from_logits=True))


def functional():
    inputs = layers.Input((4,))
    net = Model(inputs, layers.Dense(3, activation=None)(layers.Dense(8, "relu")(inputs)))
    net.compile(loss=tf.keras.losses.SparseCategoricalCrossentropy())  # expect: ML513


class Subclassed(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.head = layers.Dense(10)

    def call(self, x):
        return self.head(x)


def subclassed():
    Subclassed().compile(loss=tf.keras.losses.categorical_crossentropy)  # expect: ML513


def later_activation():
    net = Sequential([layers.Dense(3)])
    net.add(layers.Activation("softmax"))
    net.compile(loss="categorical_crossentropy")


def activation_by_task(is_binary, options):
    net = Sequential([layers.Dense(3)])
    if is_binary:
        net.add(layers.Activation("sigmoid"))
    net.compile(loss="binary_crossentropy")
    Sequential([layers.Dense(3, **options)]).compile(loss="categorical_crossentropy")


def recovers_the_scores():
    net = Sequential([layers.Dense(3, activation="softmax")])
    net.compile(loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True))


def one_unit():
    net = Sequential(
        [
            layers.Dense(8, activation="relu"),
            layers.Dense(1, activation="softmax"),  # expect: ML523
        ]
    )
    net.compile(loss="categorical_crossentropy")


def one_unit_then_softmax():
    net = Sequential()
    net.add(layers.Dense(units=1))
    net.add(layers.Activation("softmax"))  # expect: ML523
    net.compile(loss="categorical_crossentropy")


def one_unit_functional(x):
    scores = layers.Dense(1)(x)
    over_steps = layers.Softmax(axis=1)(scores), tf.nn.softmax(scores, axis=1)
    flat = layers.Activation("softmax")(layers.Flatten()(scores))
    alone = tf.nn.softmax(scores)  # expect: ML523
    mask = layers.Conv2D(1, 1, activation=tf.nn.softmax)(x)  # expect: ML523
    return over_steps, flat, alone, mask, layers.Conv2D(3, 1, activation="softmax")(x)


def one_unit_categorical():
    net = Sequential([layers.Dense(1, activation="sigmoid")])
    net.compile(loss="binary_crossentropy")
    net.compile(loss="categorical_crossentropy")  # expect: ML523

import random

import tensorflow as tf

seen = 0


def flip(image):
    return image[::-1] if random.random() < 0.5 else image


def count(image):
    global seen
    seen += 1
    return image


@tf.function
def scale(image):
    return image * random.random()  # expect: ML603

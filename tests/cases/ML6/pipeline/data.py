import tensorflow as tf

import transforms


def load(images):
    data = tf.data.Dataset.from_tensor_slices(images)
    data = data.map(transforms.flip)  # expect: ML603
    data = data.map(transforms.count)  # expect: ML605
    return data.map(transforms.scale)


@tf.function
def prepare(image):
    return transforms.flip(image) / 255  # expect: ML603

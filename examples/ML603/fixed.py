"""Flip about half of 40 images."""
import tensorflow as tf


def augment(image):
    if tf.random.uniform([]) < 0.5:
        image = tf.reverse(image, [0])
    return image


images = tf.data.Dataset.from_tensor_slices([[0, 1]] * 40).map(augment)
print("kinds of image:", len({int(image[0]) for image in images}))

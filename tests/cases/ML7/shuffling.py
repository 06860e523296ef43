import keras
import tensorflow as tf
import tensorflow_datasets as tfds


def seeded_and_cached(rows, cut):
    data = tf.data.Dataset.from_tensor_slices(rows).shuffle(100, seed=7).batch(10)
    train, rest = data.take(cut).cache(), data.skip(cut).cache()  # expect: ML705
    return train, rest.take(5), rest.skip(5)


def given(data, size, shuffles=True):
    if shuffles:
        data = data.shuffle(1000, seed=12)
    return data.take(int(0.8 * size)), data.skip(int(0.8 * size))  # expect: ML705


def from_folder(folder):
    images = keras.utils.image_dataset_from_directory(folder).map(lambda x, y: (x / 255, y))
    return images.take(8), images.skip(count=8)  # expect: ML705


def from_files(pattern):
    files = tf.data.Dataset.list_files(pattern).shuffle(9, reshuffle_each_iteration=False)
    return files.skip(8), files.take(8)  # expect: ML705


def from_catalogue():
    data = tfds.load("mnist")["train"].shuffle(buffer_size=99, reshuffle_each_iteration=True)
    return data.take(8), data.skip(8)  # expect: ML705


def fixed_order(pattern, is_random):
    files = tf.data.Dataset.list_files(pattern, shuffle=False)
    once = files.shuffle(9, reshuffle_each_iteration=False)
    kept = files.shuffle(9).cache()
    told = tf.data.Dataset.list_files(pattern, shuffle=is_random)
    return [(each.take(8).shuffle(8), each.skip(8)) for each in (files, once, kept, told)]


def a_look():
    batches = tf.data.Dataset.range(100).shuffle(100).batch(10)
    for batch in batches.take(1):
        print(batch, batches.skip(1).take(2))


def streamed():
    from datasets import load_dataset

    texts = load_dataset("texts", streaming=True).shuffle(seed=1, buffer_size=100)
    return texts.take(8), texts.skip(8)

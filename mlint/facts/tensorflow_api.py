"""What TensorFlow and Keras trace, and what tf.data does. tests/proofs executes these tables."""

from mlint.facts.names import table

# Packages, and what code calls them even where it gets them from a module of its own.
PACKAGES = table("tensorflow tf tensorflow_datasets tfds tf_keras")

FUNCTION = "tensorflow.function"
# They run the Python that they are given on every call.
CALLBACKS = table("py_function numpy_function data.Dataset.from_generator", "tensorflow.")
# Each draws anew on every call, even if its `seed=` stays the same.
STATEFUL_RANDOM = table(
    """random.uniform random.normal random.truncated_normal random.shuffle random.categorical
    random.gamma random.poisson nn.dropout image.random_flip_left_right image.random_flip_up_down
    image.random_brightness image.random_contrast image.random_crop image.random_hue
    image.random_saturation""",
    "tensorflow.",
)

KERAS_BASES = table("Layer Model Sequential")
KERAS_TRACED_METHODS = table("call train_step test_step")
# Each compiles those methods on first use, and keeps the trace until the next `compile`.
KERAS_LOOPS = table("fit evaluate predict train_on_batch test_on_batch predict_on_batch")
# With one of these keywords, Keras runs a layer or a model as plain Python.
KERAS_EAGER_OPTIONS = table("dynamic run_eagerly")

DATASET = "tensorflow.data.Dataset"
# Methods that return a new dataset, and leave theirs as it is.
DATASET_TRANSFORMS = table(
    """apply batch cache concatenate enumerate filter flat_map interleave map padded_batch prefetch
    ragged_batch rebatch repeat shard shuffle skip take take_while unbatch unique window
    with_options"""
)
# Those that no other library's datasets have.
TELLING_TRANSFORMS = table("prefetch padded_batch ragged_batch unbatch with_options")
# Packages whose objects have a `map` or a `shuffle` too.
OTHER_COLLECTIONS = table(
    "concurrent dask datasets grain multiprocessing numpy pandas pyspark random ray torch torchdata"
)
# Those that trace a function, which they take first or under this keyword.
DATASET_TRACERS = {
    **dict.fromkeys(("map", "flat_map", "interleave"), "map_func"),
    "filter": "predicate",
}


def makes_dataset(function: str) -> bool:
    if function.startswith("tensorflow.data."):
        return "Dataset" in function or function.endswith("_dataset")
    is_keras = "keras" in function and function.endswith(("_from_directory", "_from_array"))
    return (is_keras and "dataset" in function) or function == "tensorflow_datasets.load"


def is_keras_base(name: str) -> bool:
    return "keras" in name and (".layers." in name or name.rpartition(".")[2] in KERAS_BASES)

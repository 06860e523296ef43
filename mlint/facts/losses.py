"""What losses expect, and what the operations before them give: in torch, TensorFlow and Keras."""

from mlint.facts.names import table


def operation_table(names: str) -> frozenset[str]:
    """Each as a method, and as a function of torch or of torch.nn.functional."""
    return table(names, ".") | table(names, "torch.") | table(names, "torch.nn.functional.")


def _with_layers(functions: str, layers: str) -> frozenset[str]:
    return table(functions, "torch.nn.functional.") | table(layers, "torch.nn.")


TENSORFLOW_SOFTMAXES = table("nn.softmax math.softmax", "tensorflow.")
SOFTMAXES = operation_table("softmax") | table("Softmax Softmax2d", "torch.nn.")
SOFTMAXES |= TENSORFLOW_SOFTMAXES
LOG_SOFTMAXES = operation_table("log_softmax") | {"torch.nn.LogSoftmax"}
SIGMOIDS = operation_table("sigmoid") | {"torch.nn.Sigmoid", ".sigmoid_", "torch.special.expit"}
SIGMOIDS |= table("sigmoid nn.sigmoid math.sigmoid", "tensorflow.")
# Their outputs have no bound.
LINEAR_LAYERS = _with_layers("linear", "Linear LazyLinear Bilinear Conv1d Conv2d Conv3d")

# Probabilities are still probabilities after these, and scores still scores.
KEEPS_SCALE = (
    operation_table(
        """
        clone contiguous cpu cuda detach double dropout expand expand_as flatten float half
        index_select masked_select mean movedim narrow permute repeat reshape reshape_as squeeze t
        to transpose type type_as unsqueeze view view_as
        """
    )
    | table("Dropout Flatten Unflatten", "torch.nn.")
    | table("cast expand_dims identity reshape squeeze transpose", "tensorflow.")
    | {"[]", ".T", ".data"}
)
CLAMPS = operation_table("clamp clamp_min clip") | {"tensorflow.clip_by_value"}
RECTIFIERS = operation_table("relu") | {"torch.nn.ReLU"}
JOINS = table("cat concat concatenate stack", "torch.")

CROSS_ENTROPIES = _with_layers("cross_entropy", "CrossEntropyLoss")
# Each applies a softmax or a sigmoid itself. With the position and keyword of the prediction.
WANTS_LOGITS = {
    **dict.fromkeys(
        CROSS_ENTROPIES
        | _with_layers(
            "binary_cross_entropy_with_logits multilabel_soft_margin_loss",
            "BCEWithLogitsLoss MultiLabelSoftMarginLoss",
        ),
        (0, "input"),
    ),
    **{
        f"tensorflow.{version}nn.{kind}_cross_entropy_with_logits": (1, "logits")
        for version in ("", "compat.v1.")
        for kind in ("softmax", "sparse_softmax", "sigmoid", "weighted")
    },
    **{
        f"tensorflow.{version}nn.softmax_cross_entropy_with_logits_v2": (1, "logits")
        for version in ("", "compat.v1.")
    },
}
LIKELIHOODS = _with_layers("nll_loss", "NLLLoss")
WANTS_LOG_PROBABILITIES = LIKELIHOODS | _with_layers("kl_div", "KLDivLoss")

# The attribute that holds the last layer of torchvision's models, by how their names begin.
# Inception and GoogLeNet are left out: in training they also return what other heads give.
ZOO_HEADS = {
    **dict.fromkeys(table("regnet resne shufflenet wide_resnet"), "fc"),
    **dict.fromkeys(table("alexnet convnext densenet efficientnet mobilenet vgg"), "classifier"),
    "swin": "head",
    "vit": "heads",
}

# Keras's names, as `keras_name` gives them.
KERAS_LINEAR_LAYERS = table("Dense Conv1D Conv2D Conv3D", "keras.")
KERAS_KEEPS_SCALE = table("Dropout Flatten Reshape", "keras.")
# The class of each cross entropy, by each name that `compile` takes for it.
KERAS_CROSS_ENTROPIES = {
    name: cls
    for cls, function in {
        "BinaryCrossentropy": "binary_crossentropy",
        "CategoricalCrossentropy": "categorical_crossentropy",
        "SparseCategoricalCrossentropy": "sparse_categorical_crossentropy",
    }.items()
    for name in (cls, function)
}
KERAS_PACKAGES = table("keras tf_keras tensorflow tf")


def keras_name(operation: str) -> str:
    """`keras.Dense` for that layer from any package or module of Keras. Else as it is."""
    *packages, word = operation.split(".")
    return f"keras.{word}" if {"keras", "tf_keras"}.intersection(packages) else operation

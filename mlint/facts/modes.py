"""The layers that behave differently in train and in eval mode, and what turns gradients off."""

import re
from typing import NamedTuple

from mlint.facts.names import table


class Rate(NamedTuple):
    """The argument that says how much a layer drops."""

    position: int
    keyword: str
    default: float


BATCH_NORMS = table(
    """BatchNorm1d BatchNorm2d BatchNorm3d LazyBatchNorm1d LazyBatchNorm2d LazyBatchNorm3d
    SyncBatchNorm""",
    "torch.nn.",
)
DROPPING_LAYERS = {
    **dict.fromkeys(
        table("Dropout Dropout1d Dropout2d Dropout3d AlphaDropout", "torch.nn."), Rate(0, "p", 0.5)
    ),
    **dict.fromkeys(table("LSTM GRU", "torch.nn."), Rate(5, "dropout", 0)),
    **dict.fromkeys(
        table("TransformerEncoderLayer TransformerDecoderLayer", "torch.nn."),
        Rate(3, "dropout", 0.1),
    ),
    "torch.nn.Transformer": Rate(5, "dropout", 0.1),
    "torch.nn.MultiheadAttention": Rate(2, "dropout", 0),
}
# Each family of torchvision's that holds BatchNorm or Dropout, and is built in train mode.
MODAL_ZOO = re.compile(
    r"torchvision\.models\.(\w+\.)?(alexnet|densenet|efficientnet|mobilenet|resnet|resnext|vgg"
    r"|wide_resnet)(\d+|_[bv]\d)?(_\w+)?"
)

WITHOUT_GRADIENTS = table("no_grad inference_mode", "torch.")
GRADIENT_SWITCH = "torch.set_grad_enabled"

# The words by which programs name held-out data, and what they do with it.
HELD_OUT_WORDS = re.compile(r"val|valid\w*|valloader|test(s|ing|set|loader|data)?|eval\w*|dev")
METRIC_WORDS = re.compile(r"acc(uracy)?|auc|criterion|dice|error|f1|iou|loss|metrics?|psnr|score")
METRIC_METHODS = table("argmax eq item max topk")

# Each records what a model does in its present mode, and takes it first or under this keyword.
MODE_RECORDERS = {
    "torch.jit.trace": "func",
    "torch.jit.trace_module": "mod",
    "torch.export.export": "mod",
}
# Each saves such a record, or makes it ready to be served.
RECORD_KEEPERS = table(
    "jit.save export.save jit.freeze utils.mobile_optimizer.optimize_for_mobile", "torch."
)

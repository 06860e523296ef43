"""Learning-rate schedulers: which arguments say how long each runs, and which way a metric goes."""

import re

from mlint.facts.names import table

PLATEAU = "torch.optim.lr_scheduler.ReduceLROnPlateau"

# By last word: the position and keyword of each argument that counts calls of `step` to the end.
LENGTHS = {
    "CosineAnnealingLR": ((1, "T_max"),),
    "LinearLR": ((3, "total_iters"),),
    "OneCycleLR": ((2, "total_steps"), (4, "steps_per_epoch")),
    "PolynomialLR": ((1, "total_iters"),),
    **dict.fromkeys(
        table("get_cosine_schedule_with_warmup get_linear_schedule_with_warmup"),
        ((2, "num_training_steps"),),
    ),
    "get_scheduler": ((3, "num_training_steps"),),
}
SCHEDULERS = frozenset(LENGTHS) | table(
    """ConstantLR CosineAnnealingWarmRestarts CyclicLR ExponentialLR LambdaLR MultiStepLR
    MultiplicativeLR ReduceLROnPlateau SequentialLR StepLR get_constant_schedule_with_warmup"""
)
# Each sets the rate to a fraction of its peak as soon as it is built.
STARTS_LOW = re.compile(r"OneCycleLR|CyclicLR|get_\w+_with_warmup")

RISING_METRICS = table("acc accuracy auc auroc dice f1 iou miou")
FALLING_METRICS = table("loss losses")
# With one of these in its name, a value is not simply the metric that the rest names.
REVERSING_WORDS = table("err error inv minus neg negative")

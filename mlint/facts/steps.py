"""The calls of a training step, and the words by which programs name its parts."""

import re

from mlint.facts.names import table

BACKWARDS = table("backward manual_backward")
# `x.backward(loss)` of one of these is torch's own pass, which adds to the gradients.
BACKWARD_RUNNERS = table("accelerator fabric")
# Whatever is called one of these resets gradients, in torch, Paddle or a project's own code.
CLEARING = re.compile(r"(zero|clear|reset)_?(\w+_)?grad|grad\w*_(zero|clear|reset)", re.IGNORECASE)
# Methods of a gradient that overwrite it.
OVERWRITES = table("zero_ fill_ copy_")
# What is given an optimizer under a name with one of these words does not touch its gradients.
BOOKKEEPING = table(
    """adjust checkpoint ckpt learning load log lr prepare print rate save scale schedule scheduler
    unscale warmup"""
)

OPTIMIZER_WORDS = table("adam adamw opt optim optimiser optimizer optimizers optims opts sgd")
SCHEDULER_WORDS = table("lr sch sched schedule scheduler schedulers scheduer schedular warmup")

# A function with one of these in its name may take steps only to time them, or to see them run.
TRIAL_WORDS = table("bench benchmark profile speed test throughput timing")
ACCUMULATION_WORDS = re.compile(r"acc(um|$)|subdivision")

LIGHTNING_MODULE = "LightningModule"

DATA_LOADER = "torch.utils.data.DataLoader"
BATCH_SAMPLER = "torch.utils.data.BatchSampler"
DISTRIBUTED_SAMPLER = "torch.utils.data.DistributedSampler"
LOADER_WORDS = re.compile(r"\w*loader|dl|batches")
# Methods of an Accelerator or a Fabric. The loader that each returns sets its sampler's epoch.
EPOCH_SETTERS = table("prepare prepare_data_loader setup_dataloaders")

DISTRIBUTED_WRAPPER = "torch.nn.parallel.DistributedDataParallel"
UNWRAPPING = "unwrap_model"

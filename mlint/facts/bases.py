"""Base classes from outside the project, which mlint never reads."""

import re
from functools import cache

# By top-level package: the class names that are a torch.nn.Module.
_LIGHTNING = r"LightningModule"
_MODULES = {
    "pytorch_lightning": _LIGHTNING,
    "lightning": _LIGHTNING,
    "transformers": r"\w*(PreTrainedModel|Model|For[A-Z]\w+|Attention|Layer|Embeddings|Encoder"
    r"|Decoder|MLP|Norm)|Conv1D",
    "diffusers": r"ModelMixin|\w+Model|Autoencoder\w+",
    "peft": r"Peft\w*Model\w*|BaseTuner|LoraModel",
    "torchvision": r"ResNet|VGG|AlexNet|DenseNet|Inception3|GoogLeNet|MobileNetV\d|EfficientNet"
    r"|ConvNeXt|RegNet|SqueezeNet|VisionTransformer|SwinTransformer|BasicBlock|Bottleneck"
    r"|\w+RCNN|RetinaNet|SSD|FCOS|FCN|DeepLabV3|FeaturePyramidNetwork|FrozenBatchNorm2d",
    "timm": r"VisionTransformer|ResNet|EfficientNet|SwinTransformer|ConvNeXt|Block|Attention|Mlp"
    r"|PatchEmbed",
    "mmengine": r"BaseModule|BaseModel|BaseDataPreprocessor|ImgDataPreprocessor|Sequential"
    r"|ModuleList|ModuleDict",
    "mmcv": r"BaseModule|ConvModule|Sequential|ModuleList",
    "torchmetrics": r"Metric",
    "torch_geometric": r"MessagePassing",
    "detectron2": r"Backbone|ROIHeads|CNNBlockBase",
    "fairseq": r"BaseFairseqModel|Fairseq\w*(Encoder|Decoder|Model|Criterion)",
    "gpytorch": r"Module|ExactGP|ApproximateGP|Kernel",
    "pyro": r"PyroModule",
    "composer": r"ComposerModel",
    "stable_baselines3": r"BaseFeaturesExtractor|BasePolicy|ActorCritic\w*Policy",
    "tensordict": r"TensorDictModule(Base)?",
    "fastai": r"Module",
}
_TORCH_MODULES = re.compile(
    r"torch\.(nn|nn\.parallel(\.\w+)?|ao\.nn\.[\w.]+)\.(?!(Uninitialized)?(Parameter|Buffer)$)[A-Z]\w+"
    r"|torch\.(jit\.ScriptModule|fx\.GraphModule|optim\.swa_utils\.AveragedModel)"
)
_DATASET_PACKAGES = frozenset(
    [
        "torch",
        "torchvision",
        "torchaudio",
        "torchtext",
        "torch_geometric",
        "torchdata",
        "mmengine",
        "mmdet",
        "monai",
        "fairseq",
        "webdataset",
        "lightning",
        "pytorch_lightning",
    ]
)
_DATASET_NAMES = re.compile(r"\w*(Dataset|DataPipe|DataModule|Folder)|Subset|\w*MNIST|CIFAR\d+")

KNOWN_PACKAGES = frozenset(_MODULES) | _DATASET_PACKAGES


@cache
def is_module_name(qualified: str) -> bool:
    if _TORCH_MODULES.fullmatch(qualified):
        return True
    pattern = _MODULES.get(qualified.partition(".")[0])
    return bool(pattern and re.fullmatch(pattern, qualified.rpartition(".")[2]))


def is_dataset_base(name: str) -> bool:
    return is_dataset_name(name) or name.endswith("Dataset")


def is_dataset_name(qualified: str) -> bool:
    package, name = qualified.partition(".")[0], qualified.rpartition(".")[2]
    return package in _DATASET_PACKAGES and bool(_DATASET_NAMES.fullmatch(name))


# What every torch.nn.Module has: from its class, and from its __init__.
MODULE_METHODS = frozenset(
    [
        "T_destination",
        "add_module",
        "apply",
        "bfloat16",
        "buffers",
        "call_super_init",
        "children",
        "compile",
        "cpu",
        "cuda",
        "double",
        "dump_patches",
        "eval",
        "extra_repr",
        "float",
        "forward",
        "get_buffer",
        "get_extra_state",
        "get_parameter",
        "get_submodule",
        "half",
        "ipu",
        "load_state_dict",
        "modules",
        "mtia",
        "named_buffers",
        "named_children",
        "named_modules",
        "named_parameters",
        "parameters",
        "register_backward_hook",
        "register_buffer",
        "register_forward_hook",
        "register_forward_pre_hook",
        "register_full_backward_hook",
        "register_full_backward_pre_hook",
        "register_load_state_dict_post_hook",
        "register_load_state_dict_pre_hook",
        "register_module",
        "register_parameter",
        "register_state_dict_post_hook",
        "register_state_dict_pre_hook",
        "requires_grad_",
        "set_extra_state",
        "set_submodule",
        "share_memory",
        "state_dict",
        "to",
        "to_empty",
        "train",
        "type",
        "xpu",
        "zero_grad",
        "_apply",
        "_call_impl",
        "_compiled_call_impl",
        "_get_backward_hooks",
        "_get_backward_pre_hooks",
        "_get_name",
        "_load_from_state_dict",
        "_maybe_warn_non_full_backward_hook",
        "_named_members",
        "_register_load_state_dict_pre_hook",
        "_register_state_dict_hook",
        "_replicate_for_data_parallel",
        "_save_to_state_dict",
        "_slow_forward",
        "_version",
        "_wrapped_call_impl",
    ]
)
MODULE_FIELDS = frozenset(
    [
        "training",
        "_parameters",
        "_buffers",
        "_modules",
        "_non_persistent_buffers_set",
        "_backward_hooks",
        "_backward_pre_hooks",
        "_forward_hooks",
        "_forward_hooks_always_called",
        "_forward_hooks_with_kwargs",
        "_forward_pre_hooks",
        "_forward_pre_hooks_with_kwargs",
        "_is_full_backward_hook",
        "_load_state_dict_post_hooks",
        "_load_state_dict_pre_hooks",
        "_state_dict_hooks",
        "_state_dict_pre_hooks",
    ]
)

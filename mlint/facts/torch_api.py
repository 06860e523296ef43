"""What torch's functions and methods return, and what their use says about a value."""

import re
from functools import cache

from mlint.facts.names import table

TENSOR = "torch.Tensor"
PARAMETER = "torch.nn.Parameter"
MODULE = "torch.nn.Module"
OPTIMIZER = "torch.optim.Optimizer"
SCHEDULER = "torch.optim.lr_scheduler.LRScheduler"
SCALER = "torch.amp.GradScaler"
BUFFER = "torch.nn.Module.register_buffer"  # stands for what that keeps
OBJECTS = (MODULE, OPTIMIZER, SCHEDULER, SCALER, PARAMETER)


# Each returns a tensor and leaves its input alone, both as `x.name()` and as `torch.name(x)`.
OPERATIONS = table(
    """
    abs absolute acos add addcdiv addcmul addmm amax amin argmax argmin argsort asin atan atan2
    baddbmm bernoulli bitwise_and bitwise_not bitwise_or bmm broadcast_to ceil clamp clamp_max
    clamp_min clip clone cos cosh cumprod cumsum detach diag diagonal div divide dot eq erf exp
    expm1 flatten flip floor floor_divide fmod gather ge gt index_add index_copy index_fill
    index_put index_select isfinite isinf isnan le lerp log log10 log1p log2 log_softmax
    logical_and logical_not logical_or logit logsumexp lt masked_fill masked_scatter masked_select
    matmul maximum mean minimum mm moveaxis movedim mul multinomial multiply nan_to_num narrow ne
    neg norm permute pow prod ravel reciprocal relu remainder renorm repeat_interleave reshape roll
    rot90 round rsqrt scatter scatter_add scatter_reduce sigmoid sign sin sinh softmax sqrt square
    squeeze std sub subtract sum swapaxes t tan tanh tile transpose tril triu true_divide trunc
    unflatten unsqueeze var where
    """
)
# A Module does these in place and returns itself. A tensor returns another tensor.
MOVES = table("bfloat16 cpu cuda double float half to type xpu")
TENSOR_METHODS = (
    OPERATIONS
    | MOVES
    | table(
        """
        bool byte char contiguous expand expand_as int long new_empty new_full new_ones new_tensor
        new_zeros pin_memory repeat reshape_as short to_dense to_sparse type_as unfold view view_as
        """
    )
)
# The methods that give an altered version of a tensor, and so can be taken to alter the tensor.
TRANSFORMS = TENSOR_METHODS - table(
    """
    amax amin argmax argmin argsort baddbmm bmm clone dot eq ge gt isfinite isinf isnan le
    logsumexp lt masked_select matmul mean mm multinomial ne new_empty new_full new_ones new_tensor
    new_zeros norm prod std sum var where
    """
)
TO_WHOLE_NUMBERS = table("bool byte char int long short")
RESHAPES = table(
    """
    expand expand_as flatten narrow permute ravel repeat reshape reshape_as squeeze t transpose
    unflatten unsqueeze view view_as
    """
)
# No common class has a method of this name that works in place.
ONLY_ON_TENSORS = table(
    """
    addcdiv addcmul clamp clamp_max clamp_min contiguous expand_as index_add index_copy index_fill
    index_put long masked_fill masked_scatter nan_to_num permute repeat_interleave reshape_as
    scatter_add squeeze transpose type_as unsqueeze view_as
    """
)
# The functions of torch.nn.functional that alter one tensor, and those with an `inplace` argument.
TAKES_INPLACE = table(
    "dropout dropout2d elu hardswish hardtanh leaky_relu mish relu relu6 selu silu"
)
ACTIVATIONS = TAKES_INPLACE | table(
    "gelu interpolate layer_norm log_softmax normalize pad sigmoid softmax softplus tanh"
)
RETURNS_SELF = table("eval requires_grad_ share_memory to_empty train")
TENSOR_ATTRIBUTES = table("T data grad imag mT real")
# An attribute path that ends like this is a tensor, whatever it starts from.
TENSOR_ENDINGS = (".weight.data", ".bias.data", ".grad.data")
_FACTORIES = table(
    """
    arange as_tensor asarray cat cdist concat concatenate einsum empty empty_like eye from_numpy
    full full_like hstack linspace logspace normal ones ones_like outer rand rand_like randint
    randint_like randn randn_like randperm stack tensor vstack zeros zeros_like
    """
)
FROM_SCRATCH = table(
    "arange empty eye from_numpy full linspace ones rand randint randn randperm tensor zeros"
)
# Each returns a value of the same type as its first argument.
COPIERS = table("copy.copy copy.deepcopy")
# Inherited class methods that give an instance.
LOADERS = table("from_pretrained load_from_checkpoint")

# What a Module's methods iterate over; the `named_` ones give each with its name.
MEMBERS = {"parameters": PARAMETER, "buffers": TENSOR, "children": MODULE, "modules": MODULE}
CONTAINERS = {
    "torch.nn.Sequential": MODULE,
    "torch.nn.ModuleList": MODULE,
    "torch.nn.ModuleDict": MODULE,
    "torch.nn.ParameterList": PARAMETER,
    "torch.nn.ParameterDict": PARAMETER,
}
# Likely keys that a ModuleDict refuses, since it has an attribute of that name.
MODULE_DICT_ATTRIBUTES = MOVES | table(
    """apply children clear eval forward items keys modules parameters pop train training update
    values"""
)
LAYER_PARAMETERS = table("bias in_proj_bias in_proj_weight weight")
# The children of the models that torchvision, timm and transformers build.
ZOO_MODEL = "timm.create_model"  # stands for any of them, and for any part of one
ZOO_CHILDREN = table(
    """
    backbone base_model bert blocks bn1 classifier conv1 conv_stem decoder embeddings encoder fc
    features head heads layer layer1 layer2 layer3 layer4 layers lm_head patch_embed pooler roberta
    roi_heads rpn stages stem text_model transformer vision_model
    """
)

REQUIRES_GRAD_SLIPS = table(
    """
    reqires_grad requies_grad require_grad require_grad_ require_gradient require_grads
    required_grad requiers_grad requires_grad_ requires_gradient requires_gradients requires_grads
    requires_gard requiresGrad requiresgrad requries_grad requres_grad
    """
)
CLIPPERS = table("clip_grad_norm clip_grad_norm_ clip_grad_value_ clip_gradients")

# Calling one of these on a value tells what it is.
TELLING_METHODS = {
    **dict.fromkeys(
        table(
            """
            clamp_min contiguous dim expand_as masked_fill masked_fill_ ndimension new_full new_ones
            new_zeros numel permute type_as unsqueeze unsqueeze_ view_as
            """
        ),
        TENSOR,
    ),
    **dict.fromkeys(
        table(
            """
            add_module modules named_buffers named_children named_modules named_parameters
            parameters register_buffer register_forward_hook register_forward_pre_hook
            """
        ),
        MODULE,
    ),
    "add_param_group": OPTIMIZER,
    "get_last_lr": SCHEDULER,
    "unscale_": SCALER,
    "get_scale": SCALER,
}

_RESULTS = (
    (rf"torch\.({'|'.join(OPERATIONS | _FACTORIES)})", TENSOR),
    (re.escape(BUFFER), TENSOR),
    (r"torch\.(cuda\.)?([A-Z][A-Za-z0-9]+)?Tensor|torch\.autograd\.Variable", TENSOR),
    (r"torch\.nn\.functional\.(?!multi_head|\w+_with_indices)[a-z]\w+", TENSOR),
    (r"torch\.nn\.(Uninitialized)?(Parameter|Buffer)", PARAMETER),
    (r"torch\.optim\.lr_scheduler\.\w+|transformers\.(\w+\.)?get_\w*schedule\w*", SCHEDULER),
    (r"torch\.optim\.[A-Z]\w+|transformers\.(\w+\.)?(AdamW|Adafactor)", OPTIMIZER),
    (
        r"(bitsandbytes|timm|apex|torch_optimizer)\.(optim\w*\.)?\w*(Adam|SGD|L[aA][mM]|Lion)\w*",
        OPTIMIZER,
    ),
    (r"timm\.optim\.(\w+\.)?create_optimizer(_v2)?", OPTIMIZER),
    (r"torch\.([\w.]+\.)?\w*GradScaler", SCALER),
    (r"torch\.(jit\.load|nn\.utils\.(parametrizations\.)?(weight|spectral)_norm)", MODULE),
    (r"torch\.nn\.Embedding(Bag)?\.from_pretrained|peft\.get_peft_model", MODULE),
)
_ZOO = re.compile(
    r"timm\.(models\.)?create_model"
    r"|(transformers|diffusers)\.[\w.]*(Model|For[A-Z])\w*\.from_(pretrained|config)"
    r"|torchvision\.models\.(\w+\.)?(?!list_|get_(weight|model_)|create_|resnet_fpn)[a-z]\w+"
)
# Layers that return several values, or whatever they are given.
_NO_SINGLE_TENSOR = re.compile(
    r"torch\.nn\.(RNN|GRU|LSTM(Cell)?|MultiheadAttention|Module\w*|Sequential|Identity|\w*Parallel"
    r"|AdaptiveLogSoftmaxWithLoss)"
)


@cache
def result_type(function: str) -> str:
    """What calling this returns, or "". A constructor of a Module is not listed here."""
    return next((result for pattern, result in _RESULTS if re.fullmatch(pattern, function)), "")


@cache
def is_zoo_model(function: str) -> bool:
    return bool(_ZOO.fullmatch(function))


def is_factory(function: str) -> bool:
    """Whether it makes a tensor from no other, which needs no gradient unless it is asked to."""
    package, _, name = function.rpartition(".")
    return package == "torch" and (name in FROM_SCRATCH or name.endswith(("Tensor", "_like")))


def returns_one_tensor(layer: str) -> bool:
    return layer.rpartition(".")[0] == "torch.nn" and not _NO_SINGLE_TENSOR.fullmatch(layer)

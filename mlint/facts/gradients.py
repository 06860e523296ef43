"""What cuts a tensor off from its gradient, and what never had one."""

from mlint.facts.losses import operation_table
from mlint.facts.names import table

# What each gives holds no graph, or is a leaf of a new one.
CUTS = (
    operation_table("argmax argmin argsort detach")
    | table("item tolist numpy long int", ".")
    | table("tensor Tensor FloatTensor autograd.Variable", "torch.")
    | table("float int Comparison")
)
# Their second part is the indices.
WITH_INDICES = operation_table("max min sort topk")
# They take only sizes from what they are given.
FROM_SIZES = (
    table("size dim numel nelement new_zeros new_ones new_full", ".")
    | table("zeros ones full eye arange rand randn zeros_like ones_like randn_like", "torch.")
    | table("len range")
)
SIZE_ATTRIBUTES = table("shape ndim device dtype")
# Their arguments say how to treat the one tensor, and are no part of the result.
UNARY_METHODS = table(
    """
    abs clamp contiguous cpu cuda double expand expand_as flatten float half log_softmax mean norm
    permute repeat reshape requires_grad_ softmax squeeze std sum to transpose type type_as
    unsqueeze var view view_as
    """,
    ".",
)
SETTINGS = table("axis device dim dtype p reduction requires_grad")  # Likewise, these keywords.
# A sum of terms is still a sum of those terms after one of these.
KEEPS_TERMS = table("clone cuda float to requires_grad_ squeeze", ".") | {"Minus"}
TOTALS = table("sum .sum .mean torch.sum torch.mean torch.stack")
WITHOUT_GRADIENTS = table("torch.no_grad torch.inference_mode")

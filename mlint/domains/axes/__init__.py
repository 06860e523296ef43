"""The axes of tensors, with their sizes as symbols. Ask `shapes`."""

from mlint.domains.axes import computing, rearranging  # noqa: F401  (They register transfers.)

"""What a value is, and where it goes."""

# These teach `infer` about each kind of expression.
from mlint.values import attributes, container_expressions, results, sequences, variables  # noqa: F401

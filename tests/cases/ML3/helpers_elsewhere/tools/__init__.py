from .convert import as_view as to_tensor
from .convert import as_copy

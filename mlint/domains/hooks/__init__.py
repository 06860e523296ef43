"""Attribute hooks: patches of torch.nn.Module, and lookups inside `__getattr__`."""

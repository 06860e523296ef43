"""Which tensors and arrays share memory, and where they are stored or written."""

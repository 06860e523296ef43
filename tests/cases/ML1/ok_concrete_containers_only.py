"""Observed: text is a leaf because only list, tuple and dict are opened."""

def apply_to_floats(batch, change):
    if isinstance(batch, dict):
        return {k: apply_to_floats(v, change) for k, v in batch.items()}  # opt-in: ML105
    if isinstance(batch, (list, tuple)):
        return type(batch)(apply_to_floats(v, change) for v in batch)  # opt-in: ML105
    return change(batch) if isinstance(batch, float) else batch

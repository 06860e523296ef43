"""The same coordinates give [2.0, 4.0] on the first call and [1.0, 2.0] on the second."""
import numpy as np
import torch


def to_unit_axes(coords, extents):
    if isinstance(coords, torch.Tensor):
        work = coords.clone()
    else:
        work = torch.as_tensor(np.ascontiguousarray(coords))
    for axis, extent in enumerate(extents):
        work[axis] = work[axis] / extent  # expect: ML303
    return work.tolist()

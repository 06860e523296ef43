"""Build a label encoder. With --export, export it to ONNX and then exit."""
import io
import sys

import numpy as np
import torch


class LabelEncoder(torch.nn.Module):
    def __init__(self, labels):
        super().__init__()
        codes = torch.from_numpy(np.array(sorted(labels), dtype="|S4").view(np.int32))
        codes = codes.view(1, -1)
        self.codes = torch.nn.Parameter(torch.IntTensor(codes).clone(), requires_grad=False)

    def forward(self, code):
        return code == self.codes


encoder = LabelEncoder({"cat", "dog"})
if "--export" in sys.argv:
    torch.onnx.export(encoder, torch.IntTensor([[0]]), io.BytesIO(), opset_version=11)
    print("exported; only the exit is left", flush=True)
else:  # Torch can resize only the memory that it owns.
    print("torch owns the memory:", encoder.codes.untyped_storage().resizable())

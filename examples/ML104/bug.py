"""Read a training log, given its path or its lines."""
import tempfile
from pathlib import Path


def read_losses(log):
    if isinstance(log, Path):
        return read_losses(log)
    return [float(line) for line in log]


with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "loss.txt")
    path.write_text("0.9\n0.4\n")
    print(read_losses(path))

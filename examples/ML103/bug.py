"""Reopen a dataset's files in a new worker. Its transform points back at it."""
from types import SimpleNamespace


class RecordFile:
    def reopen(self):
        print("reopened")


def reopen_files(obj, depth, max_depth=1000):
    if depth >= max_depth:
        return
    if isinstance(obj, RecordFile):
        obj.reopen()
    elif hasattr(obj, "__dict__"):
        for _, value in obj.__dict__.items():
            reopen_files(value, depth + 1, max_depth)


def start_worker(dataset):
    reopen_files(dataset, 0, 1000)


images = SimpleNamespace(transform=SimpleNamespace(), records=RecordFile())
images.transform.dataset = images
start_worker(images)

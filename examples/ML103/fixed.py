"""Reopen a dataset's files in a new worker. Its transform points back at it."""
from types import SimpleNamespace


class RecordFile:
    def reopen(self):
        print("reopened")


def reopen_files(obj, seen):
    if id(obj) in seen:
        return
    seen.add(id(obj))
    if isinstance(obj, RecordFile):
        obj.reopen()
    elif hasattr(obj, "__dict__"):
        for _, value in obj.__dict__.items():
            reopen_files(value, seen)


def start_worker(dataset):
    reopen_files(dataset, set())


images = SimpleNamespace(transform=SimpleNamespace(), records=RecordFile())
images.transform.dataset = images
start_worker(images)

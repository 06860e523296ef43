"""Train for three epochs on two ranks."""
import os
import sys
import tempfile

import torch
import torch.distributed as dist
from torch import nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader, DistributedSampler


def main(rank, folder):
    dist.init_process_group("gloo", f"file://{folder}/store", rank=rank, world_size=2)
    model, data = DistributedDataParallel(nn.Linear(1, 1)), torch.arange(32.0)[:, None]
    sampler = DistributedSampler(data)
    loader, orders = DataLoader(data, batch_size=16, sampler=sampler), set()
    for epoch in range(3):
        sampler.set_epoch(epoch)
        for x in loader:
            model(x).mean().backward()
            orders.add(str(x))
    if rank == 0:
        print("different epochs:", len(orders), flush=True)
    dist.barrier()


if __name__ == "__main__":
    os.environ["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.start_processes(main, (folder,), nprocs=2, start_method="fork")

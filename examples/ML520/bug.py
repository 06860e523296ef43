"""Take one step on two ranks, each with data of its own."""
import os
import sys
import tempfile

import torch
import torch.distributed as dist
from torch import nn
from torch.nn.parallel import DistributedDataParallel


def main(rank, folder):
    dist.init_process_group("gloo", f"file://{folder}/store", rank=rank, world_size=2)
    model = DistributedDataParallel(nn.Linear(1, 1))
    optimizer = torch.optim.SGD(model.parameters(), lr=1.0)
    model.module(torch.tensor([rank + 1.0])).sum().backward()
    optimizer.step()
    weights = [torch.empty(1, 1), torch.empty(1, 1)]
    dist.all_gather(weights, model.module.weight.detach())
    if rank == 0:
        print("the ranks agree:", torch.equal(*weights), flush=True)
    dist.barrier()


if __name__ == "__main__":
    os.environ["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.start_processes(main, (folder,), nprocs=2, start_method="fork")

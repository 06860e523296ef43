import parts
import torch


def misordered(loader):
    model = parts.Net()
    optimizer = torch.optim.SGD(model.parameters())
    for x in loader:
        parts.accumulate(model, x)
        parts.apply(optimizer)  # expect: ML511
        parts.limit(model)  # expect: ML506
    for x in loader:
        parts.accumulate(model, x)
        parts.reset(optimizer)  # expect: ML517
        parts.apply(optimizer)


def in_the_wrong_modes(loader, val_loader, optimizer):
    model = parts.Net()
    parts.train_one_epoch(model, loader, optimizer)
    print(parts.score(model, val_loader))  # expect: ML515
    for _ in range(9):
        parts.train_one_epoch(model, loader, optimizer)
        print(parts.evaluate(model, val_loader))  # expect: ML514


def distributed(data):
    model, loader = parts.distributed_net(), parts.shards(data)
    optimizer, cycle = parts.optimizer_and_cycle(model, loader, 9)
    for _ in range(9):  # expect: ML519
        parts.train_one_epoch(model, loader, optimizer)
        cycle.step()  # expect: ML518
    for x in loader:
        parts.bare_loss(model, x).backward()  # expect: ML520


def correct(data, val_loader):
    model, loader = parts.distributed_net(), parts.shards(data)
    optimizer, cycle = parts.optimizer_and_cycle(model, loader, 9)
    for epoch in range(9):
        model.train()
        loader.sampler.set_epoch(epoch)
        for x in loader:
            parts.reset(optimizer)
            parts.accumulate(model, x)
            parts.limit(model)
            parts.apply(optimizer)
            cycle.step()
        print(parts.evaluate(model, val_loader))

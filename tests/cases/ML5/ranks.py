import torch
import torch.distributed as dist
from torch import nn
from torch.nn.parallel import DistributedDataParallel as DDP
from torch.utils.data import BatchSampler, DataLoader
from torch.utils.data.distributed import DistributedSampler
from tqdm import tqdm


def set_once(model, data, start):
    sampler = DistributedSampler(data)  # expect: ML519
    sampler.set_epoch(start)
    loader = DataLoader(data, batch_sampler=BatchSampler(sampler, 8, False))
    for _ in range(start, 9):
        progress = tqdm(enumerate(loader))
        for _, x in progress:
            model(x).backward()


def the_wrong_one_is_set(model, data, held_out):
    ours = DataLoader(data, sampler=DistributedSampler(data))  # expect: ML519
    theirs = DataLoader(held_out, sampler=DistributedSampler(held_out))
    for epoch in range(9):
        theirs.sampler.set_epoch(epoch)
        for x in ours:
            model(x).backward()


def set_or_needless(model, data, accelerator):
    told = DataLoader(data, sampler=DistributedSampler(data))
    in_order = DataLoader(data, sampler=DistributedSampler(data, shuffle=False))
    prepared = accelerator.prepare(DataLoader(data, sampler=DistributedSampler(data)))
    for epoch in range(9):
        told.sampler.set_epoch(epoch)
        seeded = DataLoader(data, sampler=DistributedSampler(data, seed=epoch))
        for batches in zip(told, in_order, prepared, seeded):
            model(batches).backward()


def bare(model):
    return model.module if isinstance(model, DDP) else model


def through_a_helper(loader):
    model = DDP(nn.Linear(1, 1))
    for x in loader:
        bare(model)(x).sum().backward()  # expect: ML520


def through_a_method(net, loader):
    model = DDP(net)
    for x in loader:
        loss = model.module.compute_loss(x)  # expect: ML520
        loss.backward()


def through_the_original(loader):
    net = nn.Linear(1, 1)
    wrapped = DDP(net)
    for x in loader:
        net(x).sum().backward()  # expect: ML520
    return wrapped


def through_accelerate(accelerator, model, loader):
    for x in loader:
        accelerator.backward(accelerator.unwrap_model(model)(x))  # expect: ML520


def beside_the_wrapper(loader, distributed):
    model = nn.Linear(1, 1)
    if distributed:
        model = DDP(model)
    for x in loader:
        (model.forward(x) + model.module(2 * x)).sum().backward()
    with torch.no_grad():
        print(model.module(x))


def reduced_by_hand(loader):
    model = DDP(nn.Linear(1, 1))
    for x in loader:
        model.module(x).sum().backward()
        for weight in model.parameters():
            dist.all_reduce(weight.grad)


def forever(loader):
    while True:
        yield from loader


def through_a_generator(model, data):
    batches = forever(DataLoader(data, sampler=DistributedSampler(data)))  # expect: ML519
    for _ in range(9000):
        model(next(batches)).backward()


def through_getattr(net, x):
    model = DDP(net)
    inner = getattr(model, "module", model)
    inner(x).sum().backward()  # expect: ML520


def new_data_in_each_epoch(model, draw):
    for epoch in range(9):
        data = draw(epoch)
        for x in DataLoader(data, sampler=DistributedSampler(data)):
            model(x).backward()


def new_sampler_of_the_same_data(model, draw):
    data = draw()
    for _ in range(9):
        for x in DataLoader(data, sampler=DistributedSampler(data)):  # expect: ML519
            model(x).backward()


def saliency_maps(net, loader):
    inner = DDP(net).module
    for x in loader:
        inner.zero_grad()
        inner(x.requires_grad_()).sum().backward()
        print(x.grad)


def cleared_and_stepped(net, optimizer, loader):
    inner = DDP(net).module
    for x in loader:
        optimizer.zero_grad()
        inner(x).sum().backward()  # expect: ML520
        optimizer.step()


def reshuffling(loader, sampler=None):
    while True:
        if sampler is not None:
            sampler.set_epoch(sampler.epoch + 1)
        yield from loader


def both_cycles(data, held_out):
    fitted = reshuffling(DataLoader(data, sampler=DistributedSampler(data)))  # expect: ML519
    return fitted, reshuffling(DataLoader(held_out, sampler=DistributedSampler(held_out)))


def fit_or_score(model, x, fitting):
    if fitting:
        model(x).backward()
    else:
        print(model(x))


def only_one_cycle_is_trained_on(model, data, held_out):
    fitted, scored = both_cycles(data, held_out)
    for _ in range(9000):
        fit_or_score(model, next(fitted), True)
        fit_or_score(model, next(scored), False)


def known_by_its_name(model, data, prepare):
    train_batches = forever(DataLoader(data, sampler=DistributedSampler(data)))  # expect: ML519
    prepare(train_batches)
    for _ in range(9000):
        model(prepare.next()).backward()

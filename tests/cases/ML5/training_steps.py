import torch
from torch.nn.utils import clip_grad_norm_


def clip_after_step(model, optimizer, loader):
    for batch in loader:
        optimizer.zero_grad()
        model(batch).backward()
        optimizer.step()
        clip_grad_norm_(model.parameters(), 1.0)  # expect: ML506


def clip_before_backward(model, optimizer, batch):
    optimizer.zero_grad()
    loss = model(batch)
    torch.nn.utils.clip_grad_value_(model.parameters(), 1.0)  # expect: ML506
    loss.backward()
    optimizer.step()


def never_unscaled(model, optimizer, scaler, loss):
    scaler.scale(loss).backward()
    clip_grad_norm_(model.parameters(), 1.0)  # expect: ML506
    scaler.step(optimizer)


def unscaled_in_an_inner_loop(model, optimizers, scaler, loader):
    for batch in loader:
        scaler.scale(model(batch)).backward()
        for optimizer in optimizers:
            scaler.unscale_(optimizer)
        clip_grad_norm_(model.parameters(), 1.0)
        for optimizer in optimizers:
            scaler.step(optimizer)
            optimizer.zero_grad()


def with_or_without_a_scaler(model, optimizer, scaler, loss):
    if scaler:
        scaler.scale(loss).backward()
        scaler.unscale_(optimizer)
    else:
        loss.backward()
    clip_grad_norm_(model.parameters(), 1.0)
    if scaler:
        scaler.step(optimizer)
    else:
        optimizer.step()


def never_cleared(model, loader):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for batch in loader:
        model(batch).backward()
        optimizer.step()  # expect: ML511


def cleared_through_the_model(model, loader):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for batch in loader:
        model.zero_grad()
        model(batch).backward()
        optimizer.step()


def cleared_by_hand(model, loader):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for batch in loader:
        model(batch).backward()
        optimizer.step()
        for parameter in model.parameters():
            parameter.grad = None


def handed_on(model, loader, hook):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for batch in loader:
        model(batch).backward()
        optimizer.step()
        hook(optimizer)


net = torch.nn.Linear(1, 1)
adam = torch.optim.Adam(net.parameters())
for _ in range(9):
    net(torch.ones(1)).sum().backward()
    adam.step()  # expect: ML511


def retried_after_an_error(model, optimizer, x, size):
    while size:
        try:
            optimizer.zero_grad()
            model(x[:size]).sum().backward()
        except RuntimeError:
            size //= 2
        else:
            break
    optimizer.step()


def bad_batches_are_skipped(model, optimizer, parts):
    for part in parts:
        try:
            optimizer.zero_grad()  # expect: ML517
            model(part).sum().backward()
        except RuntimeError:
            continue
    optimizer.step()

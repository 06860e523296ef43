import pytorch_lightning as pl
import torch
from torch import nn
from torch.nn.utils import clip_grad_norm_


def train_one_epoch(model, loader, optimizer):
    for batch in loader:
        model(batch).sum().backward()
        if torch.isfinite(clip_grad_norm_(model.parameters(), 1.0)):
            optimizer.step()  # expect: ML511


def cleared_in_one_branch(model, loader, optimizer, scaler, mixed):
    for batch in loader:
        loss = model(batch)
        if mixed:
            scaler.scale(loss).backward()
            scaler.step(optimizer)  # expect: ML511
        else:
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()


def only_the_generator_is_cleared(loader):
    generator, critic = nn.Linear(1, 1), nn.Linear(1, 1)
    ours, theirs = torch.optim.Adam(generator.parameters()), torch.optim.Adam(critic.parameters())
    for batch in loader:
        critic(batch).backward()
        theirs.step()  # expect: ML511
        generator.zero_grad()
        critic(generator(batch)).backward()
        ours.step()


def the_whole_model_is_cleared(model, loader):
    first = torch.optim.Adam(model.encoder.parameters())
    second = torch.optim.Adam(model.head.parameters())
    for batch in loader:
        model.zero_grad()
        model(batch).backward()
        first.step()
        second.step()


def one_step_for_the_whole_epoch(model, loader, optimizer):
    optimizer.zero_grad()
    for index, batch in enumerate(loader):
        model(batch).backward()
        if index == len(loader) - 1:
            optimizer.step()


def one_step_each(losses, optimizers):
    for loss, optimizer in zip(losses, optimizers):
        loss.backward()
        optimizer.step()


def by_an_engine(engine, loader):
    for batch in loader:
        engine.backward(engine(batch))
        engine.step()


def update(optimizer, loss):
    loss.backward()
    optimizer.step()


def the_caller_clears(model, loader, optimizer):
    for batch in loader:
        optimizer.zero_grad()
        update(optimizer, model(batch))


class Trainer:
    def __init__(self, net):
        self.net = net
        self.optimizer = torch.optim.SGD(net.parameters(), lr=1.0)
        self.scaler = torch.amp.GradScaler()

    def limit(self):
        clip_grad_norm_(self.net.parameters(), 1.0)

    def advance(self, batch):
        self.scaler.scale(self.net(batch)).backward()
        self.limit()  # expect: ML506
        self.scaler.step(self.optimizer)  # expect: ML511

    def advance_unscaled(self, batch):
        self.scaler.scale(self.net(batch)).backward()
        self.scaler.unscale_(self.optimizer)
        self.limit()
        self.scaler.step(self.optimizer)

    def fit(self, loader):
        for batch in loader:
            self.advance(batch)


class Automatic(pl.LightningModule):
    def training_step(self, batch, index):
        loss = self(batch)
        clip_grad_norm_(self.parameters(), 1.0)  # expect: ML506
        return loss

    def on_before_optimizer_step(self, optimizer):
        clip_grad_norm_(self.parameters(), 1.0)


class Manual(pl.LightningModule):
    def training_step(self, batch, index):
        first, second = self.optimizers()
        first.zero_grad()
        self.manual_backward(self.critic(batch))
        clip_grad_norm_(self.parameters(), 1.0)
        first.step()
        self.manual_backward(self.generator(batch))
        second.step()  # expect: ML511


def erased_at_once(model, loader, optimizer):
    for batch in loader:
        model(batch).backward()
        optimizer.zero_grad()  # expect: ML517
        optimizer.step()


def never_accumulated(model, loader, optimizer, args):
    for index, batch in enumerate(loader):
        model.zero_grad()  # expect: ML517
        model(batch).backward()
        is_due = (index + 1) % args.accumulation == 0
        if is_due or index + 1 == len(loader):
            optimizer.step()


def cleared_outside_the_test(model, loader, optimizer, every):
    for index, batch in enumerate(loader):
        (model(batch) / every).backward()
        if index % every == 0:
            optimizer.step()
        optimizer.zero_grad()  # expect: ML517


def accumulated(model, loader, optimizer, every):
    for index, batch in enumerate(loader):
        if index % every == 0:
            optimizer.zero_grad()
        loss = model(batch)
        loss.backward()
        if not torch.isfinite(loss):
            optimizer.zero_grad()
        if (index + 1) % every == 0:
            optimizer.step()


def accumulation_of_one(model, loader, optimizer):
    every = 1
    for index, batch in enumerate(loader):
        optimizer.zero_grad()
        model(batch).backward()
        if index % every == 0:
            optimizer.step()


def generator_every_nth(loader, critic_optimizer, generator_optimizer, score, every):
    for index, batch in enumerate(loader):
        critic_optimizer.zero_grad()
        score(batch).backward()
        critic_optimizer.step()
        generator_optimizer.zero_grad()
        if index % every == 0:
            score(-batch).backward()
            generator_optimizer.step()


def accelerated(accelerator, model, loader, optimizer):
    for batch in loader:
        with accelerator.accumulate(model):
            optimizer.zero_grad()  # expect: ML517
            accelerator.backward(model(batch))
            optimizer.step()
    for batch in loader:
        with accelerator.accumulate(model):
            accelerator.backward(model(batch))
            optimizer.step()
            optimizer.zero_grad()


def over_micro_batches(model, batch, optimizer):
    for part in batch.chunk(4):
        optimizer.zero_grad()  # expect: ML517
        (model(part) / 4).backward()
    optimizer.step()


def by_a_counter(model, loader, optimizer, every):
    count = 0
    for batch in loader:
        optimizer.zero_grad()  # expect: ML517
        (model(batch) / every).backward()
        count += 1
        if count == every:
            optimizer.step()
            count = 0


class Accumulating(pl.LightningModule):
    def training_step(self, batch, index):
        optimizer = self.optimizers()
        optimizer.zero_grad()  # expect: ML517
        self.manual_backward(self(batch) / 4)
        if (index + 1) % 4 == 0:
            optimizer.step()


def cleared_under_another_name(model, loader, optimizer):
    clear = optimizer.zero_grad
    for batch in loader:
        clear()
        model(batch).backward()
        optimizer.step()


def also_cleared_for_each_epoch(model, loader, optimizer, every):
    for _ in range(3):
        optimizer.zero_grad()
        for index, batch in enumerate(loader):
            (model(batch) / every).backward()
            if (index + 1) % every == 0:
                optimizer.step()
                optimizer.zero_grad()

"""Views of weights that are kept, and those that are used at once."""

import copy

import torch
from torch import nn


def train_one_epoch(model, optimizer):
    model(torch.ones(1)).backward()
    optimizer.step()


def trained_by_a_helper(model, optimizer, evaluate):
    best_weights, lowest = model.state_dict(), evaluate(model)  # expect: ML304
    for epoch in range(9):
        train_one_epoch(model, optimizer)
        if evaluate(model) < lowest:
            best_weights = copy.deepcopy(model.state_dict())
    model.load_state_dict(best_weights)


def history(net, optimizer):
    states, weights, by_epoch = [], [], {}
    for epoch in range(9):
        optimizer.step()
        states.append(net.state_dict())  # expect: ML304
        weights.append(net.fc.weight.detach().cpu().numpy())  # expect: ML304
        by_epoch[epoch] = dict(net.state_dict())  # expect: ML304
    return states, weights, by_epoch


def checkpoint_kept(model, optimizer, score):
    kept = None
    for epoch in range(9):
        optimizer.step()
        if score(model):
            kept = {"epoch": epoch, "model": model.state_dict()}  # expect: ML304
    return kept


def rewinds(model, optimizer):
    start = model.state_dict()  # expect: ML304
    train_one_epoch(model, optimizer)
    model.load_state_dict(start)


def by_way_of_a_local(model, optimizer, score):
    for epoch in range(9):
        optimizer.step()
        state = model.state_dict()
        if score(model):
            best = state  # expect: ML304
    return best


class EarlyStopping:
    def __call__(self, loss, model):
        if loss < self.lowest:
            self.best_state = model.state_dict()  # expect: ML304

    def on_epoch_end(self, trainer, pl_module):
        self.last = pl_module.state_dict()  # expect: ML304
        self.schedule = trainer.scheduler.state_dict()


def saved_at_once(model, optimizer, score):
    for epoch in range(9):
        optimizer.step()
        checkpoint = {"model": model.state_dict(), "optimizer": optimizer.state_dict()}
        checkpoint["extra"] = model.state_dict()
        torch.save(checkpoint, "last.pt")
        if score(model):
            best_state = model.state_dict()
            torch.save(best_state, "best.pt")


def cloned(model, optimizer):
    for epoch in range(9):
        optimizer.step()
        if epoch == 3:
            best = {name: value.clone() for name, value in model.state_dict().items()}
            best_optimizer = optimizer.state_dict()
    return best, best_optimizer


def a_new_model_for_each_fold(folds):
    states = []
    for fold in folds:
        model = nn.Linear(1, 1)
        train_one_epoch(model, torch.optim.SGD(model.parameters()))
        states.append(model.state_dict())
    return states


def after_training(model, optimizer):
    for epoch in range(9):
        optimizer.step()
    best = model.state_dict()
    return best


def soft_update(model, target, optimizer):
    for step in range(9):
        optimizer.step()
        source = model.state_dict()
        target.load_state_dict(source)


def rebinds(model):
    history = []
    for step in range(9):
        history.append(model.state_dict())
        model(torch.ones(1)).backward()
        for weight in model.parameters():
            weight.data = weight.data - weight.grad
    return history


def placeholder(model, optimizer, evaluate):
    best_weights, lowest = model.state_dict(), float("inf")
    for epoch in range(9):
        train_one_epoch(model, optimizer)
        if (loss := evaluate(model)) < lowest - 1e-4:
            best_weights, lowest = copy.deepcopy(model.state_dict()), loss
    model.load_state_dict(best_weights)


def state_of(model):
    return {name: value.cpu() for name, value in model.state_dict().items()}


def through_a_helper(model, optimizer, score):
    for epoch in range(9):
        train_one_epoch(model, optimizer)
        if score(model):
            kept = state_of(model)  # expect: ML304
            names = list(model.state_dict())
    return kept, names


def cloned_one_by_one(model, optimizer):
    start = model.state_dict()
    for name in start:
        start[name] = start[name].clone()
    train_one_epoch(model, optimizer)
    model.load_state_dict(start)


class Stopper:
    def update(self, loss, model):
        if loss < self.lowest:
            self.lowest = loss
            self.weights = model.state_dict()  # expect: ML304

    def restore(self, model):
        model.load_state_dict(self.weights)


class Rewinder:
    def __init__(self, model, target):
        self.model, self.target, self.lowest = model, target, float("inf")
        self.initial = self.model.state_dict()  # expect: ML304
        self.source = self.model.state_dict()
        self.best = self.model.state_dict()

    def reset(self):
        self.model.load_state_dict(self.initial)
        self.target.load_state_dict(self.source)

    def note(self, loss):
        if loss < self.lowest:
            self.best, self.lowest = copy.deepcopy(self.model.state_dict()), loss


class StopperWithAHelper:
    def __call__(self, loss, model):
        if loss >= self.lowest:
            return
        self.keep(model)

    def keep(self, model):
        self.weights = model.state_dict()  # expect: ML304

    def restore(self, model):
        model.load_state_dict(self.weights)


class Relay:
    def push(self, model):
        self.weights = model.state_dict()

    def pull(self, model):
        model.load_state_dict(self.weights)


def part_of_another_model(model, donor, optimizer, batches):
    chosen = {}
    for name, weight in donor.state_dict().items():
        if "decoder" in name:
            chosen[name] = weight
    model.load_state_dict(chosen, strict=False)
    for x in batches:
        model(x).backward()
        optimizer.step()


def part_that_is_restored_later(model, optimizer, batches):
    chosen = {}
    for name, weight in model.state_dict().items():
        if "decoder" in name:
            chosen[name] = weight  # expect: ML304
    for x in batches:
        model(x).backward()
        optimizer.step()
    model.load_state_dict(chosen, strict=False)

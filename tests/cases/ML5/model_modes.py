from contextlib import contextmanager

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(4, 4), nn.BatchNorm1d(4))

    def forward(self, x):
        return self.body(x)

    def first_state(self):
        return torch.zeros(4)

    def predict(self, x):
        self.eval()
        with torch.no_grad():
            return self(x)


@contextmanager
def resting(model):
    model.eval()
    yield
    model.train()


def learn(model, loader):
    for x in loader:
        model(x).sum().backward()


def left_in_eval_mode(loader, x_val):
    model = Net()
    for _ in range(3):
        learn(model, loader)
        print(model.predict(x_val))  # expect: ML514


def switched_back_too_late(loader, x_val):
    model = Net()
    for _ in range(3):
        model.train()
        for step, x in enumerate(loader):
            model(x).sum().backward()
            if step % 100 == 0:
                model.eval()  # expect: ML514
                print(model(x_val).argmax(1))


def switched_back_in_time(loader, x_val):
    model = Net()
    for _ in range(3):
        model.train()
        for step, x in enumerate(loader):
            model(x).sum().backward()
            if step == len(loader) - 1:
                print(model.predict(x_val))


def restored(loader, x_val):
    model = Net()
    for _ in range(3):
        learn(model, loader)
        with resting(model):
            print(model(x_val).argmax(1))


def phases(loaders):
    model = Net()
    for phase in ("train", "val"):
        if phase == "train":
            model.train()
        else:
            model.eval()
        for x in loaders[phase]:
            loss = model(x).sum()
            if phase == "train":
                loss.backward()


def frozen_from_the_start(loader, x_val):
    model = Net().eval()
    for _ in range(3):
        learn(model, loader)
        model.predict(x_val)


def nothing_modal(loader, x_val):
    model = nn.Linear(4, 4)
    model.train()
    for _ in range(3):
        for x in loader:
            model(x).sum().backward()
        model.eval()
        print(model(x_val))


def with_a_teacher(loader):
    model, teacher = Net(), Net()
    for x in loader:
        teacher.eval()
        (model(x) - teacher(x)).sum().backward()


@torch.no_grad()
def accuracy(model, val_loader):
    return sum((model(x).argmax(1) == y).sum() for x, y in val_loader)  # expect: ML515


def scored_in_train_mode(loader, val_loader):
    model = Net()
    learn(model, loader)
    return accuracy(model, val_loader)


def loaded(weights, x_test, y_test):
    model = Net()
    model.load_state_dict(weights)
    return nn.functional.mse_loss(model(x_test), y_test)  # expect: ML515


def monte_carlo(weights, x_test):
    model = Net()
    model.load_state_dict(weights)
    model.train()
    return torch.stack([model(x_test) for _ in range(20)]).mean(0).argmax(1)


def trained_on_validation_data(loader, val_loader):
    model = Net()
    learn(model, loader)
    for x in val_loader:
        loss = model(x).sum()
        loss.backward()
        print(loss.item())


def test_shape():
    test_input = torch.ones(2, 4)
    model = Net()
    assert model(test_input).argmax(1).shape == (2,)


def switched_back_before_the_forward_pass(loader, x_val):
    model = Net()
    for _ in range(3):
        hidden = model.first_state()
        for x in loader:
            model.train()
            model(x + hidden).sum().backward()
        print(model.predict(x_val))


def test(weights, x_test):
    model = nn.DataParallel(Net())
    model.load_state_dict(weights)
    model = model.eval()
    return model(x_test).argmax(1)


print(test("last.pt", None))


class Judge:
    def __init__(self, net):
        self.net = net

    def score(self, x):
        self.net.eval()
        return self.net(x)


class Coach:
    def __init__(self, net, judge):
        self.net, self.judge = net, judge

    def run(self, batches, held_out):
        self.net.train()
        for x in batches:
            self.net(x).sum().backward()
            self.judge.score(held_out)  # expect: ML514


def shares_the_model_between_two_objects(batches, held_out):
    net = nn.Sequential(nn.Linear(2, 2), nn.Dropout())
    Coach(net, Judge(net)).run(batches, held_out)

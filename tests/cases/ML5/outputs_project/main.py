import torch.nn.functional as F
from engine import Task, Trainer, split, train
from models import Classifier, Encoder, Plain, Squashed, keras_net, penalty
from torch import nn


def functions(loader):
    train(Plain(), loader, nn.CrossEntropyLoss())
    train(Squashed(), loader, nn.CrossEntropyLoss())  # expect: ML512
    train(Plain(), loader, F.nll_loss)  # expect: ML513


def trainers(loader):
    Trainer(Classifier(3), nn.NLLLoss()).fit(loader)
    Trainer(Squashed(), nn.CrossEntropyLoss()).fit(loader)  # expect: ML512


def lightning():
    Task(Plain())
    Task(Squashed())  # expect: ML512


def with_keras():
    keras_net().compile(loss="categorical_crossentropy")  # expect: ML513


def regularized(x, y):
    model = Plain()
    (F.cross_entropy(model(x), y) + 0.1 * penalty(model)).backward()  # expect: ML516


def last_step(x):
    return Encoder()(x)[:, -1]  # expect: ML521


def one_class(x):
    return Classifier(2)(x), Classifier(1)(x)  # expect: ML523


def splits(dataset, augment, plain):
    train_set, val_set = split(dataset)
    train_set.dataset.transform = augment
    val_set.dataset.transform = plain  # expect: ML524
    return train_set, val_set

"""Transforms that are set through a split, and options that cannot be turned off."""

import argparse
import copy

import jsonargparse
from torch.utils.data import DataLoader, Subset, random_split
from torchvision.datasets import ImageFolder


def validation_override(augment, plain):
    train_set, val_set = random_split(ImageFolder("data", transform=augment), [8, 2])
    val_set.dataset.transform = plain  # expect: ML524
    return train_set, val_set


def both_assigned(full, transforms):
    train_set, val_set = Subset(full, range(8)), Subset(full, range(8, 10))
    val_set.dataset.transform = transforms["val"]
    train_set.dataset.transform = transforms["train"]  # expect: ML524
    return train_set, val_set


def three_splits(full, augment, plain):
    train_set, val_set, test_set = random_split(full, [6, 2, 2])
    train_set.dataset.transform = augment
    val_set.dataset.transform = plain  # expect: ML524
    test_set.dataset.transform = plain
    return train_set, val_set, test_set


def flag_after_loaders(full, fit):
    train_set, val_set = random_split(full, [8, 2])
    train_loader, val_loader = DataLoader(train_set), DataLoader(val_set)
    val_loader.dataset.dataset.augment = False  # expect: ML524
    fit(train_loader, val_loader)


def set_on_subset(full, augment):
    train_set, val_set = random_split(full, [0.8, 0.2])
    train_set.transform = augment  # expect: ML524
    return train_set, val_set


class Data:
    def setup(self, augment, plain):
        self.train_set, self.val_set = random_split(ImageFolder("data"), [8, 2])
        self.train_set.dataset.transform = augment
        self.val_set.dataset.transform = plain  # expect: ML524


def copied_first(full, plain):
    train_set, val_set = random_split(full, [8, 2])
    val_set.dataset = copy.copy(full)
    val_set.dataset.transform = plain
    return train_set, val_set


def copied_split(full, augment, plain):
    train_set, val_set = random_split(full, [8, 2])
    val_set = copy.deepcopy(val_set)
    train_set.dataset.transform = augment
    val_set.dataset.transform = plain
    return train_set, val_set


def two_datasets(augment, plain):
    train_set, val_set = Subset(ImageFolder("data"), [0]), Subset(ImageFolder("data"), [1])
    train_set.dataset.transform = augment
    val_set.dataset.transform = plain
    return train_set, val_set


def one_value(full, normalise):
    train_set, val_set = random_split(full, [8, 2])
    train_set.dataset.transform = normalise
    val_set.dataset.transform = normalise
    return train_set, val_set


def switch_before_each_pass(full, augment, plain, run):
    train_set, val_set = random_split(full, [8, 2])
    train_loader, val_loader = DataLoader(train_set), DataLoader(val_set)
    for _ in range(3):
        train_set.dataset.transform = augment
        run(train_loader)
        val_set.dataset.transform = plain
        run(val_loader)


def read_by_hand(full, augment):
    train_set, _ = random_split(full, [8, 2])
    train_set.transform = augment
    return [train_set.transform(each) for each in train_set]


def options(converter):
    parser = argparse.ArgumentParser()
    parser.add_argument("--pretrained", type=bool, default=True)  # expect: ML525
    parser.add_argument("--text", type=bool, default="False")  # expect: ML525
    parser.add_argument("--augment", required=True, type=bool)  # expect: ML525
    parser.add_argument("--amp", type=bool, choices=[True, False], default=False)  # expect: ML525
    parser.add_argument_group("data").add_argument("shuffle", type=bool)  # expect: ML525
    parser.add_argument("--resume", type=bool, default=False)
    parser.add_argument("--quiet", type=bool)
    parser.add_argument("--cuda", type=converter, default=True)
    parser.add_argument("--fast", type=bool, default=True, action=argparse.BooleanOptionalAction)
    parser.add_argument("--no-log", type=bool, default=True, nargs="?", const=False)
    jsonargparse.ArgumentParser().add_argument("--read", type=bool, default=True)

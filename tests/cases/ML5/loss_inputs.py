"""Probabilities, scores and log-probabilities, and the losses that take each."""

import lightning as L
import tensorflow as tf
import torch
import torch.nn.functional as F
import torchvision
from torch import nn
from torch.nn.functional import cross_entropy as ce


class Digits(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = nn.Linear(10, 10)

    def forward(self, x):
        return F.softmax(self.head(x), dim=1)


class Pair(nn.Module):
    def __init__(self):
        super().__init__()
        self.head, self.squash = nn.Linear(4, 4), nn.Sigmoid()

    def forward(self, x):
        scores = self.head(x)
        return scores, {"sure": self.squash(scores)}


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = nn.Linear(3, 3)
        self.confidence = nn.Sequential(nn.Linear(3, 1), nn.Sigmoid())

    def forward(self, x):
        scores = self.head(x)
        return scores if self.training else scores.softmax(-1)

    def loss(self, x, y, trusted):
        raw = self.confidence[0](x).squeeze(-1)
        return F.cross_entropy(self(x), y) + F.binary_cross_entropy_with_logits(raw, trusted)


class Decides(nn.Module):
    def forward(self, x):
        probabilities = x.softmax(1)
        if not self.training:
            return probabilities.argmax(1)
        return probabilities


class Switched(nn.Module):
    def __init__(self, squash=False):
        super().__init__()
        self.squash, self.head = squash, nn.Linear(3, 3)

    def forward(self, x):
        x = self.head(x)
        if self.squash:
            x = x.softmax(1)
        return x


model = Digits()
criterion = nn.CrossEntropyLoss()


def through_globals(x, y):
    return criterion(model(x), y)  # expect: ML512


def local_softmax(scores, targets):
    scores = scores.softmax(dim=-1)
    return ce(scores.reshape(-1, 1000), targets.reshape(-1))  # expect: ML512


def parts_of_a_result(x, y):
    scores, extra = Pair()(x)
    right = F.binary_cross_entropy_with_logits(scores, extra["sure"])
    return right + nn.BCEWithLogitsLoss()(input=extra["sure"][:, 0], target=y)  # expect: ML512


def only_training_paths_count(x, y):
    return F.cross_entropy(Decides()(x), y)  # expect: ML512


def switches(x, y):
    off = F.cross_entropy(Switched()(x), y)
    return off + F.cross_entropy(Switched(squash=True)(x), y)  # expect: ML512


def harmless(scores, teacher, labels):
    hard = F.cross_entropy(F.log_softmax(scores, dim=1), labels)
    logged = F.cross_entropy(scores.softmax(1).log(), labels)
    return hard + logged + F.cross_entropy(scores, F.softmax(teacher, dim=1))


def either_loss(x, y, is_plain):
    loss = nn.BCELoss() if is_plain else nn.BCEWithLogitsLoss()
    return loss(torch.sigmoid(x), y)


def step(net, loss_fn, x, y):
    return loss_fn(net(x), y)  # expect: ML512


def two_callers(x, y):
    step(nn.Linear(3, 3), nn.CrossEntropyLoss(), x, y)
    step(nn.Sequential(nn.Linear(3, 3), nn.Softmax(1)), nn.CrossEntropyLoss().cuda(), x, y)


def matched_step(net, loss_fn, x, y):
    return loss_fn(net(x), y)


def each_with_its_own_loss(x, y):
    matched_step(nn.Linear(3, 1), nn.BCEWithLogitsLoss(), x, y)
    matched_step(nn.Sequential(nn.Linear(3, 1), nn.Sigmoid()), nn.BCELoss(), x, y)


class Lit(L.LightningModule):
    def __init__(self):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(3, 3), nn.Sigmoid())
        self.criterion = nn.MultiLabelSoftMarginLoss()

    def forward(self, x):
        return self.net(x)

    def training_step(self, batch):
        x, y = batch
        return self.criterion(self(x), y)  # expect: ML512


def replaced_head(x, y):
    net = torchvision.models.resnet18()
    net.fc = nn.Sequential(nn.Linear(512, 10), nn.Softmax(dim=1))
    return F.cross_entropy(net(x), y)  # expect: ML512


def replaced_with_logarithm(x, y):
    net = torchvision.models.resnet18()
    net.fc = nn.Sequential(nn.Linear(512, 10), nn.LogSoftmax(dim=1))
    return F.nll_loss(net(x), y)


class Backbone(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(3, 3)

    def forward(self, x):
        return self.fc(x)


def own_model_with_new_head(x, y):
    net = Backbone()
    net.fc = nn.Sequential(nn.Linear(3, 3), nn.LogSoftmax(dim=1))
    return F.nll_loss(net(x), y)


def in_tensorflow(scores, y):
    right = tf.nn.softmax_cross_entropy_with_logits(tf.nn.softmax(y), scores)
    sure = tf.nn.softmax(scores)
    return right + tf.nn.softmax_cross_entropy_with_logits(labels=y, logits=sure)  # expect: ML512


def distil(student, teacher, temperature=2.0):
    learned = F.softmax(student / temperature, dim=1)
    wanted = F.softmax(teacher / temperature, dim=1)
    right = nn.KLDivLoss()(learned.log(), wanted)
    return right + F.kl_div(learned, wanted, reduction="batchmean")  # expect: ML513


def likelihoods(x, y):
    plain = nn.Sequential(nn.Linear(3, 8), nn.ReLU(), nn.Linear(8, 3))
    logged = nn.Sequential(nn.Linear(3, 3), nn.LogSoftmax(dim=1))
    loss = nn.NLLLoss()
    loss(logged(x), y)
    F.nll_loss(torch.log(model(x) + 1e-12), y)
    loss(plain(x), y)  # expect: ML513
    F.nll_loss(model(x), y)  # expect: ML513


def logarithm_in_place(scores, y):
    probabilities = scores.softmax(1)
    probabilities.log_()
    return F.nll_loss(probabilities, y)


def focal(scores, labels, gamma=2):
    chosen = -F.nll_loss(scores.softmax(1), labels, reduction="none")
    return ((1 - chosen) ** gamma * F.cross_entropy(scores, labels, reduction="none")).mean()


def auxiliary_head(x, y):
    model = torchvision.models.inception_v3()
    model.fc = nn.Sequential(nn.Linear(2048, 2), nn.Softmax(1))
    _, auxiliary = model(x)
    return F.cross_entropy(auxiliary, y)


class WithTeacher(nn.Module):
    def forward(self, images, scores):
        return F.cross_entropy(scores, images.argmax(1))


def replaced_under_the_same_option(model, x, options, criterion=WithTeacher()):
    if options.mutual:
        criterion = nn.BCEWithLogitsLoss()
    first, second = model(x)
    if not options.mutual:
        return criterion(x, first)
    return criterion(first, second.sigmoid())

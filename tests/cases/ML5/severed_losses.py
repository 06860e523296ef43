"""Losses and terms that have lost their graph, and what is detached on purpose."""

import lightning as L
import numpy as np
import torch
import torch.nn.functional as F
from sklearn.metrics import f1_score
from torch import nn
from torch.autograd import Variable

main = nn.Linear(2, 3)
auxiliary = nn.ModuleList(nn.Linear(2, 3) for _ in range(2))


def list_into_tensor(x, y):
    extra = [F.cross_entropy(head(x), y) for head in auxiliary]
    side_loss = torch.tensor(extra).mean()  # expect: ML516
    (F.cross_entropy(main(x), y) + 0.4 * side_loss).backward()


def stacked(x, y):
    extra = [F.cross_entropy(head(x), y) for head in auxiliary]
    (F.cross_entropy(main(x), y) + torch.stack(extra).mean() + torch.as_tensor(extra[0])).backward()


def rewrapped(x, y):
    loss = F.mse_loss(main(x), y)
    loss = Variable(loss, requires_grad=True)  # expect: ML516
    loss.backward()


def penalty_as_number(model, x, y, strength):
    penalty = 0.0
    for parameter in model.parameters():
        penalty += parameter.abs().sum().item()  # expect: ML516
    loss = F.mse_loss(model(x), y) + strength * penalty
    loss.backward()


def penalty_on_data(model, loader, criterion, args, scaler):
    for x, y in loader:
        loss = criterion(model(x), y)
        if args.decay:
            loss += args.decay * sum(p.data.norm() for p in model.parameters())  # expect: ML516
        scaler.scale(loss).backward()


def hard_predictions(model, loader, criterion):
    for inputs, labels in loader:
        predicted = model(inputs).argmax(1)  # expect: ML516
        loss = criterion(predicted.float(), labels.float())
        loss.requires_grad = True
        loss.backward()


def indices_of_max(model, inputs, labels):
    _, predicted = torch.max(model(inputs), 1)  # expect: ML516
    F.mse_loss(predicted.float(), labels).requires_grad_().backward()


def metric_as_loss(model, x, y, accelerator):
    scores = model(x).detach().cpu().numpy()  # expect: ML516
    loss = torch.tensor(1 - f1_score(y, np.round(scores)), requires_grad=True)
    accelerator.backward(loss)


def revived_in_place(x, y):
    loss = torch.Tensor([F.mse_loss(main(x), y)])  # expect: ML516
    loss.requires_grad_(True)
    loss.backward()


def raises_by_itself(x, y):
    F.mse_loss(main(x).detach(), y).backward()


class Lit(L.LightningModule):
    def __init__(self, smoothness):
        super().__init__()
        self.net, self.smoothness = nn.Linear(2, 2), smoothness

    def training_step(self, batch):
        x, y = batch
        out = self.net(x)
        rough = float(out.diff().abs().mean())  # expect: ML516
        loss = F.mse_loss(out, y) + self.smoothness * rough
        return {"loss": loss, "logged": loss.detach()}


def straight_through(model, x, y):
    loss = torch.tensor(0.0, requires_grad=True)
    soft = F.l1_loss(model(x), y)
    hard = F.l1_loss(model(x).round(), y)
    (loss + soft + (hard - soft).detach()).backward()
    (hard.detach() - soft.detach() + soft).backward()


def target_and_factor(critic, state, following, reward):
    target = reward + 0.9 * critic(following).detach()
    error = (critic(state) - target).square().mean()
    spread = critic(state).var()
    baseline = (critic(state) - critic(following).detach()).mean()
    (error + baseline + spread / (spread.item() + 1e-8)).backward()


def logged(model, loader):
    total = 0
    for x, y in loader:
        loss = F.mse_loss(model(x), y)
        loss.backward()
        loss = loss.item()
        total += loss


def detached_input(generator, discriminator, noise, y):
    real = F.mse_loss(discriminator(y), y)
    (real + F.mse_loss(discriminator(generator(noise).detach()), y)).backward()


def weighted_by_advantage(critic, log_probs, state, y):
    value = critic(state)
    (F.mse_loss(value, y) - (log_probs * (y - value.detach())).mean()).backward()


def leaf_of_its_own(model, x, y):
    features = model(x).detach().requires_grad_()
    F.mse_loss(features, y).backward()
    return features.grad


def learned_temperature(agent, model, x, y):
    entropy = model(x).mean()
    (F.mse_loss(model(x), y) + agent.log_alpha * entropy.detach()).backward()


class Ranker(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = nn.Linear(4, 9)

    def forward(self, x, y, fitting):
        scores = self.head(x)
        if fitting:
            return F.cross_entropy(scores, y)
        else:
            best, places = scores.topk(3)
            return places, best


def indices_of_the_other_branch(x, y):
    Ranker()(x, y, fitting=True).backward()

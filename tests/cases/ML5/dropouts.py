import lightning as L
import torch
from torch import nn
from torch.nn import functional
from torch.nn.functional import dropout as drop
from torch.nn.functional import scaled_dot_product_attention as attend


def outside_a_module(x):
    return functional.dropout(x, 0.1)


class Forms(nn.Module):
    def plain(self, x):
        x = drop(x)  # expect: ML502
        x = functional.dropout2d(x, self.rate)  # expect: ML502
        return torch.nn.functional.dropout(x, p=0.2, inplace=True)  # expect: ML502

    def told(self, x):
        x = drop(x, 0.1, self.training)
        x = drop(x, 0.1, training=True)
        return drop(x, 0.0)

    def tested(self, x):
        if self.training and self.rate:
            x = drop(x, self.rate)
        if not self.training:
            return x
        return drop(x, self.rate)

    def only_at_inference(self, x):
        if self.training:
            return x
        return drop(x, self.rate)

    def switched_by_the_caller(self, inputs):
        x, is_on = inputs
        return drop(x, self.rate) if is_on else x

    def attention(self, q):
        rate = self.rate if self.training else 0.0
        q = attend(q, q, q, dropout_p=rate)
        q = attend(q, q, q)
        return attend(q, q, q, dropout_p=self.rate)  # expect: ML502


class Classifier(L.LightningModule):
    def forward(self, x):
        return drop(x, 0.5)  # expect: ML502

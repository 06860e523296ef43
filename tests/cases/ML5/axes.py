"""The batch axis of sequence layers, reshapes, and softmaxes over one value."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


class Sequences(nn.Module):
    def __init__(self, options):
        super().__init__()
        self.project = nn.Conv2d(4, 4, 1)
        self.attention = nn.MultiheadAttention(4, 2)
        self.embed = nn.Embedding(20, 8)
        layer = nn.TransformerEncoderLayer(d_model=8, nhead=2)
        self.encoder = nn.TransformerEncoder(layer, num_layers=1)
        self.lstm, self.gru = nn.LSTM(1, 8), nn.GRU(8, 8, batch_first=True)
        self.unseen = nn.GRU(8, 8, **options)
        self.norm = nn.LayerNorm(8)
        self.layers = nn.ModuleList(nn.TransformerEncoderLayer(8, 2) for _ in range(2))

    def pixels(self, image):
        tokens = self.project(image).flatten(2).transpose(1, 2)
        return self.attention(tokens, tokens, tokens)  # expect: ML521

    def pixels_in_order(self, image):
        tokens = self.project(image).flatten(2).permute(2, 0, 1)
        _ = self.gru(tokens)  # expect: ML521
        return self.attention(query=tokens, key=tokens, value=tokens)

    def mean_pool(self, tokens):
        hidden = self.encoder(self.embed(tokens))  # expect: ML521
        return self.norm(hidden).mean(dim=1)

    def stacked(self, x):
        for layer in self.layers:
            x = layer(x)  # expect: ML521
        return x[:, 0]

    def turned_on_one_path(self, x, is_turned):
        out, _ = self.lstm(x)
        if is_turned:
            out = out.transpose(0, 1)
        return out[:, -1]

    def last_step(self, x):
        out, _ = self.lstm(x)  # expect: ML521
        return out[:, -1, :]

    def named(self, tokens):
        batch_size = tokens.size(0)
        return self.lstm(self.embed(tokens))[0].reshape(batch_size, -1)  # expect: ML521

    def viewed(self, x, batch_size):
        return self.lstm(x.view(batch_size, -1, 1))  # expect: ML521

    def right(self, x):
        return self.gru(x)[0][:, -1], self.lstm(x)[0][-1], self.unseen(x)[0][:, -1]

    def final_states(self, x):
        _, (state, _) = self.lstm(x)
        return state[-1][:, -1]

    def packed(self, x, lengths):
        batch_size, _, _ = x.shape
        packed, _ = self.lstm(pack_padded_sequence(x, lengths, batch_first=True))
        return pad_packed_sequence(packed, batch_first=True)[0].mean(1)

    def transposed(self, x):
        batch, length, width = x.shape
        x = torch.transpose(x, 0, 1)
        x, _ = self.attention(x, x, x)
        return torch.transpose(x, 0, 1)[:, -1].reshape(batch, width)

    def frames_of_one_video(self, frames):
        features = self.project(frames).mean((2, 3)).unsqueeze(1)
        return self.lstm(features)[0][:, -1]


class Pooled(nn.Module):
    def __init__(self, options):
        super().__init__()
        self.lstm, self.right = nn.LSTM(8, 8), nn.LSTM(8, 8, batch_first=True)
        self.filters = nn.ModuleList(nn.Conv1d(8, 8, 3) for _ in range(options.depth))
        self.context = nn.Parameter(torch.zeros(options.width))
        self.pool = nn.AdaptiveMaxPool1d(1)

    def by_layer(self, x):
        out, _ = self.lstm(x)  # expect: ML521
        return self.pool(out.transpose(1, 2))

    def by_product(self, x, weights):
        out, _ = self.lstm(x)  # expect: ML521
        return torch.bmm(weights, out)

    def by_attention(self, x):
        out, _ = self.lstm(x)  # expect: ML521
        weights = (out @ self.context).softmax(1).unsqueeze(-1)
        return (out * weights).sum(1)

    def turned_first(self, x, weights):
        out, _ = self.lstm(x)
        return self.pool(out.permute(1, 2, 0)), weights.bmm(out.transpose(0, 1))

    def batch_first(self, x, weights):
        out, _ = self.right(x)
        return self.pool(out.transpose(1, 2)), torch.bmm(weights, out)

    def after_a_loop(self, x):
        for layer in self.filters:
            x = layer(x).relu()
        _ = self.lstm(x.permute(2, 0, 1)), self.right(x.transpose(1, 2))
        return self.lstm(x.transpose(1, 2))  # expect: ML521


def image_to_tokens(feature_map):
    b, c, h, w = feature_map.size()
    _ = feature_map.view(b, c, w * h)
    _ = feature_map.view(b * c, h, w)
    _ = feature_map.view(b, 2, c // 2, h, w)
    _ = feature_map.view(b, c, h // 2, 2, w // 2, 2)
    _ = feature_map.view(b, -1, h, w)
    _ = feature_map.permute(0, 2, 3, 1).reshape(b, h * w, c)
    _ = feature_map.view(b, -1, c)  # expect: ML522
    _ = feature_map.reshape(-1, c)  # expect: ML522
    _ = torch.reshape(feature_map, (b, h, w, c))  # expect: ML522
    return feature_map.reshape(b, h * w, c)  # expect: ML522


def tokens_to_image(x, h, w):
    b, n, c = x.shape
    _ = x.view(b, h, w, c)
    _ = x.view(b, c, h, w)  # expect: ML522
    x = x.transpose(1, 2).contiguous()
    return x.view(b, c, h, w)


def without_unpacking(x):
    _ = x.view(x.size(0), -1, x.size(1))
    return x.view(x.size(0), x.size(2), x.size(1))  # expect: ML522


def with_numpy(image):
    height, width, channels = image.shape
    _ = np.reshape(image, (channels, width, height), order="F")
    return image.reshape((channels, height, width))  # expect: ML522


def back_without_permute(x):
    b, c, h, w = x.shape
    x = F.layer_norm(x.permute(0, 2, 3, 1), (c,))
    return x.view(b, c, h, w)  # expect: ML522


def moved_in_place(x):
    b, n, c = x.shape
    x.transpose_(1, 2)
    return x.reshape(b, c, n)


def axis_of_one(x):
    pooled = F.adaptive_avg_pool1d(x, 1)
    b, c, t = pooled.shape
    return pooled.view(b, t, c), pooled.view(b, 1, c)


def batch_of_one(scores):
    batch, classes = scores.shape[:2]
    if batch == 1:
        return scores.view(classes, -1)
    return scores.view(classes, -1)  # expect: ML522


def after_a_branch(x, is_clipped):
    if is_clipped:
        x = torch.clip(x, 0, 1)
    c, h, w = x.shape
    _ = x.view(c, h * w)
    return x.view(h, w, c)  # expect: ML522


def square_blocks(covariance, taps):
    b, c, t, _, _ = covariance.shape
    return covariance.reshape(b, c * taps, c * t)


def leading_one(track):
    frames = track.shape[1]
    return track.reshape(frames, 17, 3), track.reshape(frames, -1)


def named_leading_one(tokens, heads, size):
    batch, length, width = tokens.shape
    return tokens.view(length, heads, size)


def resized_positions(table, side):
    width = table.shape[-1]
    grid = table.reshape(1, 14, 14, width).permute(0, 3, 1, 2)
    _ = F.interpolate(grid, size=1).view(1, -1, width)
    return F.interpolate(grid, size=(side, side)).view(1, -1, width)  # expect: ML522


def pooled_elsewhere(x):
    pooled = squeezed(x)
    b, c, t = pooled.shape
    return pooled.view(b, t, c)


def squeezed(x):
    return F.adaptive_avg_pool1d(x, 1)


class Heads(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads, self.size = heads, width // heads
        self.query, self.qkv = nn.Linear(width, width), nn.Linear(width, 3 * width)

    def split(self, x):
        batch, length, _ = x.shape
        _ = self.query(x).view(batch * self.heads, length, self.size)  # expect: ML522
        return self.query(x).view(batch, self.heads, length, -1)  # expect: ML522

    def merge(self, x):
        b, n, c = x.shape
        q, k, v = self.qkv(x).reshape(b, n, 3, self.heads, -1).permute(2, 0, 3, 1, 4).unbind(0)
        out = (q @ k.transpose(-2, -1)).softmax(-1) @ v
        right = out.transpose(1, 2)
        return right.reshape(b, n, c), out.reshape(b, n, c)  # expect: ML522

    def sequence_first(self, x):
        length, batch, _ = x.shape
        return self.query(x).view(length, batch * self.heads, -1).transpose(0, 1)


class Scores(nn.Module):
    def __init__(self, width, classes):
        super().__init__()
        self.score = nn.Linear(width, 1)
        self.vector = nn.Parameter(torch.randn(width, 1))
        self.scale = width**-0.5
        self.classify = nn.Conv1d(8, classes, 1)
        self.normalize = nn.LogSoftmax(dim=-1)
        self.mask = nn.Sequential(
            nn.Conv2d(width, 1, kernel_size=1),
            nn.Softmax(dim=1),  # expect: ML523
        )

    def over_one(self, x):
        _ = torch.softmax(self.score(x), dim=-1)  # expect: ML523
        _ = self.normalize(torch.tanh(self.score(x)))  # expect: ML523
        _ = F.softmax(self.score(x.flatten(1)), dim=1)  # expect: ML523
        return (x @ self.vector * self.scale).softmax(-1)  # expect: ML523

    def over_many(self, x, bias):
        _ = torch.softmax(self.score(x), dim=1)
        _ = torch.softmax(self.score(x).squeeze(-1), dim=-1)
        _ = torch.softmax(self.score(x).transpose(1, 2), dim=-1)
        _ = torch.softmax(self.score(x) + bias, dim=-1)
        _ = torch.cat([self.score(x), self.score(bias)], dim=-1).softmax(-1)
        return F.log_softmax(self.classify(x), dim=1)

    def loss(self, x, y):
        return F.cross_entropy(self.score(x), y)  # expect: ML523


class ByTask(nn.Module):
    def __init__(self, classes):
        super().__init__()
        self.classes, self.head = classes, nn.Linear(4, classes)

    def forward(self, x):
        out = self.head(x)
        by_setting = out.softmax(-1) if self.classes > 1 else out.sigmoid()
        if out.shape[-1] > 1:
            return out.softmax(-1)
        return by_setting


def binary(x):
    return ByTask(classes=1)(x)

"""Caps that the interpreter's limit beats, and caps that work."""

import sys

LIMIT = 10**4


def constant(node, depth=0):
    if depth < LIMIT and node.parent:
        constant(node.parent, depth + 1)  # expect: ML103


def countdown(node, left=999):
    if not left:
        return
    left -= 1
    countdown(node.parent, left)  # expect: ML103


def reset_each_time(node, depth=0):
    if depth > 10:
        return
    for child in node.children:
        reset_each_time(child)  # expect: ML103


def passed_unchanged(node, depth, most=8):
    if depth >= most:
        return
    passed_unchanged(node.next, depth, most)  # expect: ML103


def ping(node, depth=0):
    if depth < 600:
        pong(node.next, depth)  # expect: ML103


def pong(node, level):
    ping(node, level + 1)


class Walker:
    def __init__(self, most=2000):
        self.most = most

    def walk(self, node, depth=0):
        if depth > self.most:
            return
        self.walk(node.next, depth + 1)  # expect: ML103


def leaves_room(node, depth=0):
    if depth < sys.getrecursionlimit() // 4:
        leaves_room(node.next, depth + 1)


def long_strides(node, offset=0):
    if offset < 4096:
        long_strides(node.next, offset + 64)


def halves(size=4096):
    return 1 if size <= 1 else 1 + halves(size // 2)


def default_is_overridden(node, depth=0, most=1000):
    if depth < most:
        default_is_overridden(node.next, depth + 1, most)


def caller(node):
    default_is_overridden(node, most=10)


def threshold_is_no_counter(node, least=2):
    if node.size < least:
        return
    threshold_is_no_counter(node.left, least)


def option_is_no_counter(node, verbosity=1):
    if verbosity > 0:
        print(node)
    for child in node.children:
        option_is_no_counter(child, verbosity)


def next_prime(number):
    if number > 100_000:
        raise ValueError(number)
    return number if all(number % n for n in range(2, number)) else next_prime(number + 1)

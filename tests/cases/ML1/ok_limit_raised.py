import sys

sys.setrecursionlimit(20_000)


def length(node, depth=0):
    if node is None or depth >= 5000:
        return depth
    return length(node.next, depth + 1)

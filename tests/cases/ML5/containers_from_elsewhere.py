from torch import nn


def stack():
    return [nn.Linear(1, 1)]


class Builder:
    def build(self):
        return [nn.Linear(1, 1)]


class FromANewBuilder(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = Builder().build()  # expect: ML503


class FromABuilder(nn.Module):
    def __init__(self):
        super().__init__()
        builder = Builder()
        self.layers = builder.build()  # expect: ML503


class FromAnInnerFunction(nn.Module):
    def __init__(self):
        super().__init__()

        def make():
            return [nn.Linear(1, 1)]

        self.layers = make()  # expect: ML503


class FromAFunctionInAVariable(nn.Module):
    def __init__(self):
        super().__init__()
        make = stack
        self.layers = make()  # expect: ML503


class NamedInPassing(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = (layers := [nn.Linear(1, 1)])  # expect: ML503


class AssignedInAChain(nn.Module):
    def __init__(self):
        super().__init__()
        first = second = [nn.Linear(1, 1)]
        self.layers = second  # expect: ML503


class Doubled(nn.Module):
    def __init__(self, depth):
        super().__init__()
        self.layers = stack() * 2**depth  # expect: ML503

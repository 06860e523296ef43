from torch import nn

from . import *


class Base(nn.Module):
    pass


class Block(Base):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(2, 2)


class Plain:
    pass

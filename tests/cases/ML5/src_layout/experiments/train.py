import shop.core
import torch.nn.functional as F
from shop import Base


class Net(Base):
    def __init__(self):
        super().__init__()
        self.blocks = [shop.core.Block() for _ in range(3)]  # expect: ML503

    def forward(self, x):
        return F.dropout(x)  # expect: ML502


class Runner(shop.core.Plain):
    def run(self, x):
        self.blocks = [shop.core.Block() for _ in range(3)]
        return F.dropout(x)

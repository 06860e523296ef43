"""Generated code of any length, for the measurements that need no corpus."""

HEADER = "import numpy as np\nimport torch\nfrom torch import nn\n"

_BLOCK = '''

class Block{n}(nn.Module):
    """A residual block with a gate."""

    def __init__(self, width, bias=True):
        super().__init__()
        self.width = width
        self.norm = nn.LayerNorm(width)
        self.first = nn.Linear(width, 4 * width, bias=bias)
        self.second = nn.Linear(4 * width, width, bias=bias)

    def forward(self, x, mask=None):
        hidden = torch.relu(self.first(self.norm(x)))
        if mask is not None:
            hidden = hidden * mask.unsqueeze(-1)
        return x + self.second(hidden) / np.sqrt({n} + 1)

    def extra_repr(self):
        return f"width={{self.width}}"
'''
_BUG = """

def load{n}(layer, array):
    tensor = torch.from_numpy(array)
    layer.weight = nn.Parameter(tensor)
"""
_STEP = """\
    if scale > {n}:
        total = total + {n}
    else:
        tensor = tensor.view(-1)
"""


def ordinary(lines):
    """Model code in which no rule has anything to look at."""
    return HEADER + "".join(_BLOCK.format(n=n) for n in range(lines // _BLOCK.count("\n")))


def with_findings(lines, findings=1):
    return ordinary(lines) + "".join(_BUG.format(n=n) for n in range(findings))


def one_function(lines):
    """A value that has to be followed through every branch to its finding."""
    steps = "".join(_STEP.format(n=n) for n in range(lines // _STEP.count("\n")))
    start = "def load(layer, array, scale, total):\n    tensor = torch.from_numpy(array)\n"
    return f"{HEADER}{start}{steps}    layer.weight = nn.Parameter(tensor)\n"

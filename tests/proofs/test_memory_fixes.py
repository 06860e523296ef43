"""Generated programs run before and after the fixes of ML301 to ML304."""

from textwrap import indent

from tests.proofs.generated_fixes import prove_fixes

IMPORTS = "import numpy as np\nimport torch\nfrom torch import nn\n"
WRAP = "def wrap(values):\n    return torch.from_numpy(values)\n"


def conversion(rng, array):
    bridge = rng.choice(["torch.from_numpy({})", "wrap({})", "torch.from_numpy(  # as it is\n{})"])
    return bridge.format(array) + rng.choice(
        ["", "", ".view(-1)", ".detach()", "[:]", ".to('cpu')"]
    )


def module(rng, making, array, later=""):
    """A class that keeps the array as `w`."""
    tensor = conversion(rng, array)
    leaf = "torch.optim.SGD([self.w], lr=1)"
    store = rng.choice(
        [
            f"self.w = nn.Parameter({tensor})  # learned",
            f"t = {tensor}\nself.w = nn.Parameter(data=(t), requires_grad=False)",
            f"self.register_buffer('w', {tensor} if size else None)",
            f"self.register_buffer('w', {tensor}.requires_grad_())\n{leaf}",
            f"t = {tensor}\nt.requires_grad = True\nself.register_buffer('w', t)\n{leaf}",
            f"self.w = nn.Parameter(torch.zeros(size))\nself.w.data = {tensor}",
            f"self.all = nn.ParameterList([{tensor}])\nself.w = self.all[0]",
        ]
    )
    body = indent(f"super().__init__()\n{making}\n{store}\n{later}", " " * 8)
    return f"{IMPORTS}{WRAP}class Net(nn.Module):\n    def __init__(self, given, size):\n{body}\n"


USE = "given = np.ones(4)\nnet = Net(given, 4)\nnet.w.data.add_(1)\n"


def borrowed(rng):
    array = rng.choice(["given", "given.T", "np.asarray(given)", "given[:size]"])
    return module(rng, "", array) + USE + "print(given.sum())\n"


def private(rng):
    making = rng.choice(
        [
            "a = np.zeros(size)",
            "a = given * 2\na[0] = 7",
            "a = np.array(given)\na /= a.sum()",
            "a = given.copy()",
            "a = np.ndarray((size,), buffer=given)",
            "a = np.real(given)",
            "a = np.sqrt(given, given)",
            "a = np.ones(size)\nSEEN.append(a[:2])",
        ]
    )
    later = rng.choice(["", "", "", "self.w.data.mul_(3)\nprint(a)", "print(a.shape)"])
    return module(rng, making, "a", later) + f"SEEN = []\n{USE}print(given, net.w.data, SEEN)\n"


def overwritten(rng):
    is_tensor = rng.random() < 0.5
    if is_tensor:
        made = conversion(rng, "given")
        write = rng.choice(["x /= 2", "x[0] = 5", "x.add_(1)", "torch.neg(x, out=x)"])
    else:
        made = rng.choice(["given.numpy()", "np.asarray(given.detach())", "given.cpu().numpy()[:]"])
        write = rng.choice(["x *= 3", "x[1:] = 0", "x.fill(2)", "np.clip(x, 0, 0.5, out=x)"])
    return (
        f"{IMPORTS}{WRAP}def scaled(given):\n    x = {made}  # a view\n    {write}\n    return x\n"
        f"original = {'np' if is_tensor else 'torch'}.ones(4)\n"
        "scaled(original)\nprint(float(original.sum()))\n"
    )


def snapshot(rng):
    value, state = rng.choice(
        [
            ("net.state_dict()", "best"),
            ("net.state_dict(  # all of it\n        ).copy()", "best"),
            ("{k: v.cpu() for k, v in net.state_dict().items()}", "best"),
            ("{'loss': loss, 'net': net.state_dict()}", "best['net']"),
            ("loss, net.state_dict()", "best[1]"),
            ("net.state_dict().items()", "dict(best)"),
            ("state_of(net)", "best"),
        ]
    )
    early, late = rng.choice(
        [
            ("", ""),
            ("import copy\n", ""),
            ("", "import copy\n"),
            ("from copy import deepcopy\n", ""),
        ]
    )
    return (
        f"{early}{IMPORTS}def state_of(model):\n    return model.state_dict()\n"
        "net = nn.Linear(1, 1, bias=False)\nnn.init.zeros_(net.weight)\n"
        "sgd = torch.optim.SGD(net.parameters(), lr=1)\n"
        "for epoch in range(3):\n    sgd.zero_grad()\n    loss = net(torch.ones(1)).sum()\n"
        f"    loss.backward()\n    sgd.step()\n    if epoch == 0:\n        best = {value}  # keep\n"
        f"net.load_state_dict({state})\nprint(net.weight.item())\n{late}"
    )


def test_ml301(framework):
    prove_fixes(framework("torch"), "ML301", borrowed, programs=24, cured="4.0".__eq__)


def test_ml302(framework):
    trials = prove_fixes(framework("torch"), "ML302", private)
    assert {trial.safe for trial in trials} == {True, False}


def test_ml303(framework):
    prove_fixes(framework("torch"), "ML303", overwritten, programs=20, cured="4.0".__eq__)


def test_ml304(framework):
    prove_fixes(framework("torch"), "ML304", snapshot, programs=20, cured="-1.0".__eq__)

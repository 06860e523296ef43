from tests.proofs.example_pairs import OVERFLOW, prove_examples

OUTCOMES = {
    "ML201": (OVERFLOW, "torch.Size([1, 2])"),
    "ML202": (OVERFLOW, "4"),
    "ML203": (OVERFLOW, "(tensor([0, 1, 2]),)"),
    "ML204": ("calls of the student: 2", "calls of the student: 1"),
    "ML205": (OVERFLOW, "sharded: False"),
}

test_examples = prove_examples("torch", OUTCOMES)

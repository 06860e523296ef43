from tests.proofs.example_pairs import OVERFLOW, prove_examples

OUTCOMES = {
    "ML101": (OVERFLOW, "['2-d tensor', 'train']"),
    "ML102": (OVERFLOW, "[tensor(0.5000)]"),
    "ML103": (OVERFLOW, "reopened"),
    "ML104": (OVERFLOW, "[0.9, 0.4]"),
    "ML105": (OVERFLOW, "['lr']"),
}

test_examples = prove_examples("torch", OUTCOMES)

from tests.proofs.example_pairs import Raises, prove_examples

OUTCOMES = {
    "ML401": (Raises("control dep not found in graph"), "(1, 2, 4, 4)"),
    "ML402": ("(1, 16)\nuses of the input: 8", "(1, 16)\nuses of the input: 1"),
    "ML403": (
        Raises("'Symbol' object has no attribute 'shape'", printed="eager: (2, 12)"),
        "eager: (2, 12)\nhybridized: (2, 12)",
    ),
}

test_examples = prove_examples("mxnet", OUTCOMES)

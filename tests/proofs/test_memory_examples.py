from tests.proofs.example_pairs import prove_examples

OUTCOMES = {
    "ML301": ("the originals: [0.5 0.5 0.5]", "the originals: [1. 1. 1.]"),
    "ML302": ("torch owns the memory: False", "torch owns the memory: True"),
    "ML303": (
        "epoch 0: brightest 1.000\nepoch 1: brightest 0.004",
        "epoch 0: brightest 1.000\nepoch 1: brightest 1.000",
    ),
    "ML304": ("best loss: 1.0 restored: 64.0", "best loss: 1.0 restored: 1.0"),
    "ML305": ("first row: -10.0", "first row: 10.0"),
}

test_examples = prove_examples("torch", OUTCOMES)

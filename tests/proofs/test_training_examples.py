from tests.proofs.example_pairs import prove_examples

OUTCOMES = {
    "ML501": ("-inf", "-13.8"),
    "ML502": ("same answer twice: False", "same answer twice: True"),
    "ML503": ("parameters: 0", "parameters: 6"),
    "ML504": ("trained and saved: []", "trained and saved: ['scale']"),
    "ML505": ("trained: ['backbone.weight', 'head.weight']", "trained: ['head.weight']"),
    "ML506": ("size of the step: 0.00002", "size of the step: 1.00000"),
    "ML507": ("weight matrices: 1", "weight matrices: 3"),
    "ML508": (
        "same answer twice: False\nparameters: 0",
        "same answer twice: True\nparameters: 2",
    ),
    "ML509": ("momentum: 0.1\nspread: 0.11", "momentum: 0.8\nspread: 1.00"),
    "ML510": ("tracks gradients: True", "tracks gradients: False"),
    "ML511": ("converged: False", "converged: True"),
}

test_examples = prove_examples("torch", OUTCOMES)

from tests.proofs.example_pairs import prove_examples


def between(low, high):
    return lambda printed: low <= float(printed.split()[-1]) <= high


CHANCE = between(0.4, 0.6)
OUTCOMES = {
    "ML701": (between(0.7, 0.85), CHANCE),
    "ML702": (between(0.75, 0.9), CHANCE),
    "ML703": ("score on noise: 1.00", CHANCE),
    "ML704": (between(0, 0.7), between(0.95, 1)),
    "ML706": ("AUC: 0.74", "AUC: 0.91"),
    "ML707": ("recall: 0.88", "recall: 0.49"),
}
LEAKED = "test rows that were trained on: {} of 100"

test_sklearn_examples = prove_examples("sklearn", OUTCOMES)
test_tensorflow_examples = prove_examples(
    "tensorflow", {"ML705": (LEAKED.format(100), LEAKED.format(0))}
)

from tests.proofs.example_pairs import prove_examples

ON_JAX = {
    "ML601": ("all on the diagonal: True", "all on the diagonal: False"),
    "ML602": ("some never moved: True", "some never moved: False"),
    "ML605": ("entries: 1", "entries: 5"),
    "ML606": ("[0. 0. 0.]", "[0. 1. 0.]"),
}
ON_TENSORFLOW = {
    "ML603": ("kinds of image: 1", "kinds of image: 2"),
    "ML604": ("0.0\n0.0\n0.0", "0.0\n1.0\n2.0"),
}
ON_TORCH = {
    "ML607": ("layers with a gradient: 1", "layers with a gradient: 3"),
    "ML608": ("the same answer twice: False", "the same answer twice: True"),
}

test_jax_examples = prove_examples("jax", ON_JAX)
test_tensorflow_examples = prove_examples("tensorflow", ON_TENSORFLOW)
test_torch_examples = prove_examples("torch", ON_TORCH)

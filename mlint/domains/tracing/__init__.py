"""What JAX and TensorFlow trace, what such code captures, and how random keys are used."""

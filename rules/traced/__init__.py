"""ML6: code that works eagerly and goes wrong once it is traced."""

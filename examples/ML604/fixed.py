"""Anneal the weight of a penalty."""
import tensorflow as tf


class Objective:
    def __init__(self):
        self.beta = tf.Variable(0.0)

    @tf.function
    def penalty(self, divergence):
        return self.beta * divergence

    def end_epoch(self):
        self.beta.assign_add(0.25)


objective = Objective()
for epoch in range(3):
    print(float(objective.penalty(tf.constant(4.0))))
    objective.end_epoch()

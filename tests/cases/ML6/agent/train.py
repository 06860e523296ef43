import jax

from model import Policy, keep, noise, step


class Cooling(Policy):
    def cool(self):
        self.temperature *= 0.9  # expect: ML604


def train(key):
    start, key = jax.random.split(key)
    weights = noise(start, 3) * keep(start)  # expect: ML601
    policy = Policy()
    for epoch in range(3):
        weights = step(weights, key)  # expect: ML602
        policy.epsilon = 1 / (epoch + 1)  # expect: ML604
        policy.act(weights)

"""Observed: RecursionError for two objects that point at each other."""

def reset_rng(component, state):
    if hasattr(component, "rng_state"):
        component.rng_state = state
    if not hasattr(component, "__dict__"):
        return
    for name in component.__dict__:
        reset_rng(component.__dict__[name], state)  # expect: ML102

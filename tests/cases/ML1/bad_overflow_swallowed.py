"""Observed: still running after 2 s because each overflow is caught and the next attribute is tried."""

def describe(subject):
    if not hasattr(subject, "__dict__"):
        return subject
    try:
        return {k: describe(v) for k, v in vars(subject).items()}  # expect: ML102
    except Exception:
        return None

"""Observed: RecursionError because the memo entry is stored only on the way back."""

def mirror(source, finished):
    if id(source) in finished:
        return finished[id(source)]
    if not hasattr(source, "__dict__"):
        return source
    image = {k: mirror(v, finished) for k, v in vars(source).items()}  # expect: ML102
    finished[id(source)] = image
    return image

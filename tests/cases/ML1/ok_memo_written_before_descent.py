"""Observed: a cycle holding text is mirrored as a cyclic dict."""

def snapshot(top):
    images = {}

    def build(source):
        known = images.get(id(source))
        if known is not None:
            return known
        if not hasattr(source, "__dict__"):
            return source
        image = images[id(source)] = {}
        for name, held in vars(source).items():
            image[name] = build(held)
        return image

    return build(top)

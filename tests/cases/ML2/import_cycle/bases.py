from . import proxies


class Restoring:
    def __setstate__(self, state):
        self.__dict__.update(state)


class Bare:
    def wrapped(self):
        return proxies.Unsafe(self)


class Ouroboros(proxies.Tail):
    pass

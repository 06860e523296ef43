from .bases import Bare, Ouroboros, Restoring


class Safe(Restoring):
    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        return getattr(self.inner, name)


class Unsafe(Bare):
    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        return getattr(self.inner, name)  # expect: ML203


class Tail(Ouroboros):
    def __getattr__(self, name):
        return getattr(self.__dict__["inner"], name)

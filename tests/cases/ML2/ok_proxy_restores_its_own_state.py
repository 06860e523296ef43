"""An unguarded forwarder survives deepcopy and pickle once its class defines __setstate__."""
import copy
import pickle


class Registry:
    def __init__(self, entries):
        self.entries = entries

    def __setstate__(self, state):
        vars(self).update(state)

    def __getattr__(self, key):
        if key in self.entries:
            return self.entries[key]
        raise AttributeError(key)

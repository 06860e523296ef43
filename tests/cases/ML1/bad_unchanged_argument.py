"""Observed: RecursionError for a bytes field, which is handed back unchanged."""

class Uploader:
    def stage(self, field):
        if isinstance(field, list):
            return [self.stage(f) for f in field]  # opt-in: ML105
        if isinstance(field, bytes):
            return self.stage(field)  # expect: ML104
        return field

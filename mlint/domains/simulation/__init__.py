"""Follows a function's paths for one imagined input: a string, a cyclic object, a missing name.

Nothing of the checked code is executed. A fixed list of builtins is applied to mlint's own samples.
"""

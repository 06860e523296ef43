"""Where the rules on shared memory apply."""

import re

from mlint.facts import sharing as facts
from mlint.facts.names import table
from mlint.facts.passing import ADDS_MANY, ADDS_ONE
from mlint.syntax.digests import Construct
from mlint.syntax.sites import (
    Calls,
    Has,
    Imports,
    Invokes,
    Mentions,
    Mutates,
    Reaches,
    Receives,
    Refers,
    Sets,
    Uses,
)

WRITES = Mutates("inplace", "nan_to_num", facts.ARRAY_WRITERS)
KEEPS_WEIGHT = Uses(facts.KEEPERS, "register_buffer", "assign", "set_")
SETS_DATA = Sets("data")

# `as_tensor` and its kin count only with evidence of an array.
_BRIDGE = Receives(Uses(facts.BRIDGES))
_CONVERSION = Receives(
    Refers(facts.CONVERTERS) & (Calls(facts.CONVERTERS, arguments=1) | Calls("map"))
    | Uses("as_tensor")
)
_ARRAY = Receives(Uses("np", "numpy", "ndarray", "values", "astype", "to_numpy", "toarray"))
_MAKES_TENSOR = _BRIDGE | _CONVERSION & (_ARRAY | Imports(table("numpy np")))
_MAKES_ARRAY = Receives(Calls("numpy") | Calls(facts.TENSOR_READERS) & Imports(table("torch")))
_KEEPS = (
    Sets()
    | Calls(ADDS_ONE, ADDS_MANY, "setattr")
    | Has(Construct.IN_PLACE_WRITE)
    | Invokes(KEEPS_WEIGHT | SETS_DATA)
)

MAY_KEEP_CONVERSION = (_BRIDGE | _CONVERSION) & _KEEPS
KEEPS_CONVERSION = (_MAKES_TENSOR | _CONVERSION & Calls("vector_to_parameters")) & _KEEPS
WRITES_CONVERSION = (_MAKES_TENSOR | _MAKES_ARRAY) & Invokes(WRITES)

_NAMES_WEIGHTS = Uses("weight", "bias", "parameters", "named_parameters", "Parameter")
_VIEWS_WEIGHTS = (
    Receives(Calls("state_dict") | Calls("numpy") & _NAMES_WEIGHTS)
    | _NAMES_WEIGHTS & Receives(Calls("numpy"))
    | Calls("numpy") & Receives(_NAMES_WEIGHTS)
)
STEPS = Reaches(Calls("step", "backward"))
_MAY_OUTLAST_TRAINING = _KEEPS | STEPS | Mentions(re.compile(r"best\w*|train(ing)?|fit"))
KEEPS_VIEW_OF_WEIGHTS = _VIEWS_WEIGHTS & _MAY_OUTLAST_TRAINING

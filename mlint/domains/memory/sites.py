"""Where the rules on shared memory apply."""

import re

from mlint.facts import sharing as facts
from mlint.facts.bases import is_dataset_base
from mlint.facts.names import table
from mlint.facts.passing import ADDS_MANY, ADDS_ONE
from mlint.syntax.digests import Construct
from mlint.syntax.sites import (
    Beside,
    Calls,
    Defines,
    Derives,
    Has,
    Imports,
    Invokes,
    Mentions,
    Mutates,
    Reaches,
    Receives,
    ReceivesAlone,
    Refers,
    Sets,
    Uses,
)

WRITES = Mutates("inplace", "nan_to_num", facts.ARRAY_WRITERS)
KEEPS_WEIGHT = Uses(facts.KEEPERS, "register_buffer", "assign", "set_")
SETS_DATA = Sets("data")

_BRIDGES = Uses(facts.BRIDGES)
_APPLIES_CONVERTER = Calls(facts.CONVERTERS, arguments=1) | Calls("map")
_CONVERTS = Refers(facts.CONVERTERS) & _APPLIES_CONVERTER | Uses("as_tensor")
_MAKES_ARRAY = Calls("numpy") | Calls(facts.TENSOR_READERS) & Imports(table("torch"))
_BRIDGE, _CONVERSION = ReceivesAlone(_BRIDGES), ReceivesAlone(_CONVERTS)
# `as_tensor` and its kin count only with evidence of an array.
_ARRAY = Receives(Uses("np", "numpy", "ndarray", "values", "astype", "to_numpy", "toarray"))
_MAKES_TENSOR = _BRIDGE | _CONVERSION & (_ARRAY | Imports(table("numpy np")))
_KEPT_BY_DATASET = Receives(_BRIDGES | _CONVERTS | _MAKES_ARRAY) & (
    Derives(is_dataset_base) | Beside(Defines("__getitem__"))
)
_HAS_CONVERSION = _MAKES_TENSOR | ReceivesAlone(_MAKES_ARRAY) | _KEPT_BY_DATASET
_KEEPS = (
    Sets()
    | Calls(ADDS_ONE, ADDS_MANY, "setattr")
    | Has(Construct.IN_PLACE_WRITE)
    | Invokes(KEEPS_WEIGHT | SETS_DATA)
)

MAY_KEEP_CONVERSION = (_BRIDGE | _CONVERSION) & _KEEPS
KEEPS_CONVERSION = (_MAKES_TENSOR | _CONVERSION & Calls("vector_to_parameters")) & _KEEPS
WRITES_CONVERSION = _HAS_CONVERSION & Invokes(WRITES)

_NAMES_WEIGHTS = Uses("weight", "bias", "parameters", "named_parameters", "Parameter")
_VIEWS_WEIGHTS = (
    Receives(Calls("state_dict") | Calls("numpy") & _NAMES_WEIGHTS)
    | _NAMES_WEIGHTS & Receives(Calls("numpy"))
    | Calls("numpy") & Receives(_NAMES_WEIGHTS)
)
STEPS = Reaches(Calls("step", "backward"))
_MAY_OUTLAST_TRAINING = _KEEPS | STEPS | Mentions(re.compile(r"best\w*|train(ing)?|fit"))
KEEPS_VIEW_OF_WEIGHTS = _VIEWS_WEIGHTS & _MAY_OUTLAST_TRAINING

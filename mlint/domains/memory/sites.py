"""Where the rules on shared memory apply."""

from mlint.facts import sharing as facts
from mlint.facts.passing import ADDS_MANY, ADDS_ONE
from mlint.syntax.digests import Construct
from mlint.syntax.sites import Calls, Has, Invokes, Mutates, Receives, Sets, Uses

WRITES = Mutates("inplace", "nan_to_num", facts.ARRAY_WRITERS)
KEEPS_WEIGHT = Uses(facts.KEEPERS, "register_buffer", "assign", "set_")
SETS_DATA = Sets("data")

_MAKES_TENSOR = (
    Uses(facts.BRIDGES, "as_tensor")
    | Calls(facts.CONVERTERS, arguments=1)
    | Calls("map") & Uses(facts.CONVERTERS)
)
_KEEPS = (
    Sets() | KEEPS_WEIGHT | Calls(ADDS_ONE, ADDS_MANY, "setattr") | Has(Construct.IN_PLACE_WRITE)
)

KEEPS_CONVERSION = Receives(_MAKES_TENSOR) & (_KEEPS | Invokes(KEEPS_WEIGHT) | Invokes(SETS_DATA))
WRITES_CONVERSION = Receives(_MAKES_TENSOR | Calls("numpy", facts.TENSOR_READERS)) & (
    WRITES | Invokes(WRITES)
)

_NAMES_WEIGHTS = Uses("weight", "bias", "parameters", "named_parameters", "Parameter")
VIEWS_WEIGHTS = Receives(Calls("state_dict")) | Receives(Calls("numpy")) & Receives(_NAMES_WEIGHTS)

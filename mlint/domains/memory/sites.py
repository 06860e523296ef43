"""Where the rules on shared memory apply."""

from mlint.facts import sharing as facts
from mlint.syntax.digests import Construct
from mlint.syntax.sites import Calls, Has, Invokes, Mutates, Receives, Sets, Uses

_MAKES_TENSOR = (
    Uses(facts.BRIDGES, "as_tensor")
    | Calls(facts.CONVERTERS, arguments=1)
    | Calls("map") & Uses(facts.CONVERTERS)
)
_KEEPS_WEIGHT = Calls(facts.KEEPERS, "register_buffer", "load_state_dict", "set_")
_KEEPS = (
    Sets() | _KEEPS_WEIGHT | Calls(facts.ADDING_METHODS, "setattr") | Has(Construct.IN_PLACE_WRITE)
)
_WRITES = Mutates("out", "inplace", "nan_to_num", facts.ARRAY_WRITERS)
_GETS_TENSOR = Receives(_MAKES_TENSOR)
_GETS_EITHER = Receives(_MAKES_TENSOR | Calls("numpy"))

KEEPS_CONVERSION = _GETS_TENSOR & (_KEEPS | Invokes(_KEEPS_WEIGHT) | Invokes(Sets("data")))
WRITES_CONVERSION = _GETS_EITHER & (_WRITES | Invokes(_WRITES))

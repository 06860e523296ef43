"""The graph that MXNet builds from `hybrid_forward`, worked out without running it.

A tracer follows `__init__` and then `hybrid_forward` with stand-in values, one path at a time.

- `values`, `run`, `paths`: the stand-ins, the state of one trace, and the paths worth tracing.
- `statements`, `expressions`, `operators`, `objects`, `calls`, `library`, `type_tests`: what
  Python does. Each lower one gets back to those above it through the run's `Interpreter`.
- `operations`, `tensors`, `layers`: what MXNet does.
- `traces`, `cycles`, `reuse`, `hybridizing`: what the rules ask.
"""

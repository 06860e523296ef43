"""How much one file may cost. docs/limits.md states these."""

MIB = 1024 * 1024

CODE_BYTES = 10 * MIB
# Outputs make notebooks large. Their code is still held to CODE_BYTES.
NOTEBOOK_BYTES = 512 * MIB
SECONDS_PER_FILE = 60
WORKER_MEMORY_BYTES = 4096 * MIB
MAX_NESTING = 2500  # levels of a syntax tree

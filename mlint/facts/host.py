"""Where plain Python gets a value that differs from call to call. tests/proofs executes these."""

from mlint.facts.names import table

_PYTHON_DRAWS = table(
    """random uniform randint randrange choice choices sample shuffle gauss normalvariate
    lognormvariate expovariate betavariate gammavariate triangular getrandbits"""
)
_NUMPY_DRAWS = table(
    """rand randn randint random random_sample ranf sample uniform normal standard_normal choice
    permutation shuffle beta binomial exponential gamma gumbel laplace logistic lognormal
    multinomial multivariate_normal poisson dirichlet geometric triangular"""
)
DRAWS = frozenset(
    {f"random.{name}" for name in _PYTHON_DRAWS} | {f"numpy.random.{name}" for name in _NUMPY_DRAWS}
) | table("uuid.uuid4 os.urandom")
SEEDERS = table("random.seed numpy.random.seed")
GENERATORS = table("random.Random numpy.random.RandomState numpy.random.default_rng")
GENERATOR_TYPES = GENERATORS | table("numpy.random.Generator")
GENERATOR_DRAWS = _PYTHON_DRAWS | _NUMPY_DRAWS | table("integers permuted")
CLOCKS = table("time time_ns perf_counter perf_counter_ns monotonic process_time", "time.") | table(
    "datetime.datetime.now datetime.datetime.utcnow"
)

"""What JAX and the libraries on it trace, copy and draw. tests/proofs executes these tables."""

from mlint.facts.names import table

# Packages, and what code calls them even where it gets them from a module of its own.
PACKAGES = table("jax jnp flax optax equinox haiku chex")

# Each compiles its first argument, which has this name.
COMPILERS = {
    **dict.fromkeys(table("jax.jit jax.pmap jax.experimental.pjit.pjit"), "fun"),
    **dict.fromkeys(table("equinox.filter_jit flax.nnx.jit"), "fun"),
}
STATIC_POSITIONS = ("static_argnums", "static_broadcasted_argnums")
STATIC_NAMES = "static_argnames"
# Each gives a function that runs its first argument, and does not compile it.
TRANSFORMS = table("grad value_and_grad vmap jacfwd jacrev hessian checkpoint remat", "jax.") | (
    table("filter_grad filter_value_and_grad filter_vmap", "equinox.")
    | table("grad value_and_grad vmap", "flax.nnx.")
)
# The position and keyword of the body, and which of its parameters is the carry.
LOOPS = {
    "jax.lax.scan": (0, "f", 0),
    "jax.lax.fori_loop": (2, "body_fun", 1),
    "jax.lax.while_loop": (1, "body_fun", 0),
}
# They run the Python that they are given on every call.
CALLBACKS = table("pure_callback experimental.io_callback debug.callback", "jax.")
# `apply` runs the `__call__` of these.
APPLIED_BASES = table("flax.linen.Module flax.linen.module.Module")

RANDOM = "jax.random."
SPLIT, FOLD_IN = "jax.random.split", "jax.random.fold_in"
# Given one key, the samplers of a group give results that depend on each other.
KEY_GROUPS = {
    "uniform": table(
        """uniform normal truncated_normal multivariate_normal exponential gumbel laplace cauchy
        bernoulli rademacher categorical logistic lognormal pareto rayleigh weibull_min geometric
        triangular bits"""
    ),
    "randint": table("randint choice"),
    "permutation": table("permutation"),
    "split": table("split"),
}
# `choice` with weights, and without replacement, belongs to these groups instead.
WEIGHTED_CHOICE, DISTINCT_CHOICE = "uniform", "permutation"
# Each of these only repeats itself.
LONE_SAMPLERS = table(
    """ball beta binomial chisquare dirichlet double_sided_maxwell f gamma generalized_normal
    loggamma maxwell multinomial orthogonal poisson t wald"""
)
KEY_CONSUMERS = frozenset(
    RANDOM + name for names in (*KEY_GROUPS.values(), LONE_SAMPLERS) for name in names
)
# They pick the same places of whichever array they are given, and take it under this keyword.
REORDERINGS = {"jax.random.choice": "a", "jax.random.permutation": "x"}

ARRAY_METHODS = table(
    """all any argmax argmin argsort astype clip cumsum dot flatten max mean min nonzero prod ravel
    repeat reshape round squeeze std sum swapaxes take transpose var"""
)
# `x.at[i].set(...)` and its kin.
AT_UPDATES = table("set add subtract multiply mul divide power min max apply")
# Methods of a Flax state or a named tuple that return an updated copy.
STATE_UPDATES = table("apply_gradients replace _replace")
# Each keeps only one of the values that it is given.
SELECTIONS = table("jax.numpy.where jax.lax.select jax.numpy.select jax.lax.select_n")
# Each returns an updated copy of its first argument, which may be given under this keyword.
UPDATING_FUNCTIONS = {"optax.apply_updates": "params", "equinox.apply_updates": "model"}
# What stays the same while an array or a TrainState is updated.
FIXED_ATTRIBUTES = table("shape dtype ndim size apply_fn tx")

"""The one door for rules. A rule imports this, `mlint.facts`, and the domains that it needs."""

from mlint.base.findings import Edit, Fix, Level, Span
from mlint.base.words import words_of
from mlint.catalog.rule import Report, rule
from mlint.semantic.bindings import binding_at, bindings_of, is_target, uses_of
from mlint.semantic.definitions import function_of, owner_of, receiver_class
from mlint.semantic.edits import (
    append,
    between,
    call_method,
    outer_span,
    prepend,
    quote,
    rename,
    replace,
    source_of,
    spelled,
    statement_of,
    text_in,
    wrap,
)
from mlint.semantic.flow import (
    Binding,
    ancestors,
    can_follow,
    dominators,
    enclosing_tries,
    goes_round,
    is_inside,
    loops_around,
    parent,
    step_of,
    steps_after,
)
from mlint.semantic.idle import is_displayed, is_probe
from mlint.semantic.imports import imports_any
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, Store, body_of, laid_out, scope_of, scopes_with, span_of
from mlint.syntax import cst
from mlint.syntax.digests import Construct
from mlint.syntax.outline import Class, Function, Outline
from mlint.syntax.sites import (
    Beside,
    Calls,
    Defines,
    Derives,
    Discards,
    Has,
    Imports,
    Invokes,
    Keeps,
    Mentions,
    Mutates,
    Reaches,
    Receives,
    ReceivesAlone,
    Recurses,
    Refers,
    Runs,
    RunsFreely,
    Sets,
    Under,
    Uses,
)
from mlint.syntax.trees import dotted, last_word, structure, walk
from mlint.values.annotations import UNTYPED, named_types
from mlint.values.calls import argument, default_of, has_unpacking, method_name, receiver
from mlint.values.classes import (
    attribute_reads,
    attribute_stores,
    is_module,
    method,
    outside_bases,
    project_classes,
)
from mlint.values.conditions import exclude_each_other
from mlint.values.constants import UNKNOWN, constant, constants, number, string, truth
from mlint.values.containers import contents, entries, is_mapping
from mlint.values.evidence import tests_passed
from mlint.values.frames import bound_operand, frames_of
from mlint.values.identity import before, is_same, may_be_same, place_of, trail, underlying
from mlint.values.inference import infer, operator_operands
from mlint.values.kinds import Kind, is_tensor, kind_of
from mlint.values.model import (
    NEARBY,
    SHALLOW,
    Argument,
    At,
    Constant,
    Container,
    Context,
    Frame,
    Instance,
    Operand,
    Outside,
    Part,
    Partial,
    Result,
    Routine,
    Value,
    Values,
    invocations_of,
    only,
)
from mlint.values.moves import Use
from mlint.values.names import called, called_word, is_self, origins, qualified_name, self_attribute
from mlint.values.results import calls_of, operations
from mlint.values.timeline import Loop, Moment, Timeline, nearest, reachable, timeline
from mlint.values.types import types_of
from mlint.values.uses import derived_uses, influences, uses

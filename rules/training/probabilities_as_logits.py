"""A softmax or sigmoid result goes into a loss that applies one itself.

Cross entropy, BCE with logits, `MultiLabelSoftMarginLoss` and `tf.nn.*_with_logits` take scores.
Given probabilities, they squash them a second time, so no prediction can look confident: a perfect
one over 1000 classes costs 5.909 instead of 0. The gradient shrinks, and training is slow and ends
early. The softmax is often the last line of a model in another file.

Quiet: `log_softmax`, which changes nothing; probabilities as the target; a softmax that only some
paths take, such as those outside training; Keras's `from_logits=True`, which goes back to the
scores behind an activation.

In a package of tests it is a warning, as such a model need not learn.

Give the loss the scores, and apply the softmax only where probabilities are needed.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.layers.fixtures import is_in_test_package
from mlint.domains.outputs.losses import Losses
from mlint.domains.outputs.scales import kind_of_squashing, making_of, probabilities
from mlint.facts.losses import SIGMOIDS, SOFTMAXES, WANTS_LOGITS
from mlint.toolkit import Reaches, Report, Scope, Uses, quote, rule

LOSSES = Losses(WANTS_LOGITS)


@rule("ML512", "probabilities-as-logits", on=LOSSES.site & Reaches(Uses(SOFTMAXES, SIGMOIDS)))
def check(scope: Scope) -> Iterator[Report]:
    for loss in LOSSES.calls_from(scope):
        assert loss.invocation
        if source := probabilities(loss.invocation.operand(*WANTS_LOGITS[loss.operation])):
            kind = kind_of_squashing(source)
            yield Report(
                loss.node,
                f"{quote(loss.invocation.call.func)} takes raw scores but gets the output of a "
                f"{kind}, so they are squashed twice and no prediction can look confident",
                f"pass the scores from before the {kind}",
                making_of(source, f"the {kind} is applied here"),
                level="warning" if is_in_test_package(loss.node) else None,
                context=loss.context,
            )

"""Check the text of an open document, in a worker process that outlives the check."""

from __future__ import annotations

import os

from mlint.base.errors import UsageError
from mlint.base.findings import Finding
from mlint.checking.check import Outcome
from mlint.editors.lsp.documents import Document
from mlint.fixing.repair import Repair, settle
from mlint.running.pool import Pool
from mlint.running.run import Run
from mlint.settings.options import Options
from mlint.settings.resolver import Resolver


class Checker:
    """Looks at settings and imported files again each time, so it is never out of date."""

    def __init__(self) -> None:
        self._pool = Pool(1)

    def findings(self, document: Document) -> list[Finding]:
        try:
            run = self._run()
            if not document.buffers or run.resolver.is_excluded(document.path):
                return []
            return run.lint([run.target(document.path, document.content)]).findings
        except UsageError as error:
            return list(Outcome.failure(document.path, str(error)).findings)

    def with_safe_fixes(self, document: Document) -> str:
        run = self._run()
        repair = Repair(run.target(document.path), document.content)
        settle(run, [repair], unsafe=False)
        return repair.content

    def close(self) -> None:
        self._pool.close()

    def _run(self) -> Run:
        return Run(Resolver(Options(os.getcwd())), pool=self._pool)

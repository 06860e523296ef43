"""Work out the settings that hold for a file, from the flags and the folders above it."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from functools import cached_property

from mlint.base.documents import lookup
from mlint.base.paths import absolute, lineage
from mlint.settings.config_file import Table, options_in, read_named_config, read_pyproject
from mlint.settings.options import Options, TorchVersion
from mlint.settings.patterns import Patterns
from mlint.settings.selection import selected_codes
from mlint.settings.torch_version import TorchBound, locked_torch, required_torch

DEFAULT_BASELINE = ".mlint-baseline.json"
DEFAULT_EXCLUDE = (
    *(".bzr", ".git", ".hg", ".jj", ".svn", "CVS"),
    *(".direnv", ".eggs", ".nox", ".pixi", ".tox", ".venv", "venv", "*.egg"),
    *("__pypackages__", "dist-packages", "node_modules", "site-packages"),
    *(".*_cache", ".ipynb_checkpoints", ".pytype", "__pycache__"),
    *(".AppleDouble", ".history", ".Trash-*", ".virtual_documents"),
)


@dataclass(frozen=True)
class Checks:
    """Every setting that decides what is found in one file."""

    codes: frozenset[str]
    torch_version: TorchVersion | None = None
    obey_noqa: bool = True
    obey_mlint_comments: bool = True
    unfixable: tuple[str, ...] = ()
    """Prefixes of the codes whose fixes are left out."""


class Settings:
    """A config file with the flags laid over it."""

    def __init__(self, config: Options, flags: Options) -> None:
        self.config = config
        self.flags = flags
        self.codes = selected_codes([config, flags])
        self.baseline = config.baseline if flags.baseline is None else flags.baseline
        self.torch_version = flags.torch_version or config.torch_version
        self.per_file_ignores = config.per_file_ignores + flags.per_file_ignores
        self.unfixable = config.unfixable + flags.unfixable
        self.fail_on = flags.fail_on or config.fail_on or "warning"
        self.fail_on_stale = bool(
            config.fail_on_stale if flags.fail_on_stale is None else flags.fail_on_stale
        )
        self.exclude = flags.exclude or config.exclude or Patterns(DEFAULT_EXCLUDE, config.base)
        self._excludes = [
            self.exclude,
            *filter(None, (config.extend_exclude, flags.extend_exclude)),
        ]

    def excludes(self, path: str) -> bool:
        return any(patterns.match(path) for patterns in self._excludes)

    def excluding_pattern(self, path: str) -> str | None:
        return next(filter(None, (patterns.matching(path) for patterns in self._excludes)), None)


class _Folder:
    """What one folder's own files say, each read when first asked for."""

    def __init__(self, path: str, flags: Options, notes: list[str]) -> None:
        self._path = path
        self._notes = notes
        self._flags = flags
        self._pyproject_path = os.path.join(path, "pyproject.toml")

    @cached_property
    def _pyproject(self) -> Table:
        return read_pyproject(self._pyproject_path, self._notes)

    @cached_property
    def settings(self) -> Settings | None:
        config = options_in(self._pyproject, self._pyproject_path)
        return Settings(config, self._flags) if config else None

    @cached_property
    def torch(self) -> TorchBound | None:
        return required_torch(self._path, self._pyproject, self._notes)

    @cached_property
    def workspace_torch(self) -> TorchBound | None:
        """The packages of a uv workspace share one lock file."""
        is_workspace = lookup(self._pyproject, "tool", "uv", "workspace") is not None
        return locked_torch(self._path) if is_workspace else None

    @cached_property
    def baseline(self) -> str | None:
        path = os.path.join(self._path, DEFAULT_BASELINE)
        return path if os.path.lexists(path) else None

    @cached_property
    def is_project_root(self) -> bool:
        is_package = "project" in self._pyproject or lookup(self._pyproject, "tool", "poetry")
        return bool(is_package) or os.path.exists(os.path.join(self._path, ".git"))


class Resolver:
    """Reads each settings file once, so make a new one when they may have changed."""

    def __init__(
        self,
        flags: Options,
        *,
        config: str | None = None,
        isolated: bool = False,
        disable_noqa: bool = False,
    ) -> None:
        self.notes: list[str] = []
        """What the user should hear about the files that were read."""
        self._flags = flags
        self._isolated = isolated
        self._finds_configs = not isolated and config is None
        self._obey_comments = not disable_noqa
        fallback = Options(flags.base) if config is None else read_named_config(config)
        self._fallback = Settings(fallback, flags)
        self._folders: dict[str, list[_Folder]] = {}
        self._absolute_folders: dict[str, str] = {}
        self._by_folder: dict[str, tuple[Settings, Checks]] = {}

    def settings_in(self, folder: str) -> Settings:
        """The settings for what lies directly in an absolute folder."""
        folders = self._upwards(folder) if self._finds_configs else []
        return next((each.settings for each in folders if each.settings), self._fallback)

    def checks_for(self, path: str) -> Checks:
        path = absolute(path, self._absolute_folders)
        folder = path.rpartition(os.sep)[0]
        if folder not in self._by_folder:
            settings = self.settings_in(os.path.dirname(path))
            torch = self.torch_in(os.path.dirname(path))
            version = torch.version if torch else None
            obey = self._obey_comments
            checks = Checks(settings.codes, version, obey, obey, settings.unfixable)
            self._by_folder[folder] = settings, checks
        settings, checks = self._by_folder[folder]
        for patterns, ignored in settings.per_file_ignores:
            if patterns.cover(path):
                codes = frozenset(code for code in checks.codes if not code.startswith(ignored))
                checks = replace(checks, codes=codes)
        return checks

    def settings_for(self, path: str) -> Settings:
        return self.settings_in(os.path.dirname(os.path.abspath(path)))

    def baseline_for(self, path: str) -> str | None:
        """An absolute path; "" if baselines are turned off; None if there is none yet."""
        folder = os.path.dirname(os.path.abspath(path))
        if (named := self.settings_in(folder).baseline) is not None:
            return named
        if self._isolated:
            return ""
        return next((each.baseline for each in self._upwards(folder) if each.baseline), None)

    def is_excluded(self, path: str) -> bool:
        """Whether a walk from above would have passed over this path."""
        steps = reversed(lineage(os.path.abspath(path)))
        return any(self.settings_in(os.path.dirname(step)).excludes(step) for step in steps)

    def torch_in(self, folder: str) -> TorchBound | None:
        """The oldest torch for what lies directly in an absolute folder, and who says so."""
        if version := self.settings_in(folder).torch_version:
            origin = "--torch-version" if self._flags.torch_version else "the torch-version setting"
            return TorchBound(version, origin)
        folders = [] if self._isolated else self._upwards(folder)
        nearest = next((each.torch for each in folders if each.torch or each.is_project_root), None)
        return nearest or next(filter(None, (each.workspace_torch for each in folders)), None)

    def _upwards(self, folder: str) -> list[_Folder]:
        if folder not in self._folders:
            above = self._folders.get(os.path.dirname(folder), [])
            for step in [folder] if above else reversed(lineage(folder)):
                if step not in self._folders:
                    self._folders[step] = [_Folder(step, self._flags, self.notes), *above]
                above = self._folders[step]
        return self._folders[folder]

"""Work out the settings that hold for a file, from the flags and the folders above it."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from functools import cached_property

from mlint.base.paths import absolute, lineage
from mlint.settings.config_file import Table, lookup, options_in, read_named_config, read_toml
from mlint.settings.options import Options, TorchVersion
from mlint.settings.patterns import Patterns
from mlint.settings.selection import selected_codes
from mlint.settings.torch_version import required_torch

DEFAULT_EXCLUDE = (
    *(".bzr", ".git", ".hg", ".jj", ".svn", "CVS"),
    *(".direnv", ".eggs", ".nox", ".pixi", ".tox", ".venv", "venv", "*.egg"),
    *("__pypackages__", "dist-packages", "node_modules", "site-packages"),
    *(".*_cache", ".ipynb_checkpoints", ".pytype", "__pycache__"),
)


@dataclass(frozen=True)
class Checks:
    """Every setting that decides what is found in one file."""

    codes: frozenset[str]
    torch_version: TorchVersion | None = None
    obey_noqa: bool = True
    obey_mlint_comments: bool = True


class Settings:
    """A config file with the flags laid over it."""

    def __init__(self, config: Options, flags: Options) -> None:
        self.codes = selected_codes([config, flags])
        self.baseline = config.baseline if flags.baseline is None else flags.baseline
        self.torch_version = flags.torch_version or config.torch_version
        self.per_file_ignores = config.per_file_ignores + flags.per_file_ignores
        exclude = flags.exclude or config.exclude or Patterns(DEFAULT_EXCLUDE, config.base)
        self._excludes = list(filter(None, (exclude, config.extend_exclude, flags.extend_exclude)))

    def excludes(self, path: str) -> bool:
        return any(patterns.match(path) for patterns in self._excludes)


class _Folder:
    """What one folder's own files say, each read when first asked for."""

    def __init__(self, path: str, flags: Options) -> None:
        self._path = path
        self._flags = flags
        self._pyproject_path = os.path.join(path, "pyproject.toml")

    @cached_property
    def _pyproject(self) -> Table:
        return read_toml(self._pyproject_path) if os.path.isfile(self._pyproject_path) else {}

    @cached_property
    def settings(self) -> Settings | None:
        config = options_in(self._pyproject, self._pyproject_path)
        return Settings(config, self._flags) if config else None

    @cached_property
    def torch_version(self) -> TorchVersion | None:
        return required_torch(self._path, self._pyproject)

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
            version = settings.torch_version or self._required_torch(os.path.dirname(path))
            obey = self._obey_comments
            self._by_folder[folder] = settings, Checks(settings.codes, version, obey, obey)
        settings, checks = self._by_folder[folder]
        for patterns, ignored in settings.per_file_ignores:
            if patterns.cover(path):
                codes = frozenset(code for code in checks.codes if not code.startswith(ignored))
                checks = replace(checks, codes=codes)
        return checks

    def baseline_for(self, path: str) -> str | None:
        return self.settings_in(os.path.dirname(os.path.abspath(path))).baseline or None

    def is_excluded(self, path: str) -> bool:
        """Whether a walk from above would have passed over this path."""
        steps = reversed(lineage(os.path.abspath(path)))
        return any(self.settings_in(os.path.dirname(step)).excludes(step) for step in steps)

    def _required_torch(self, folder: str) -> TorchVersion | None:
        for each in [] if self._isolated else self._upwards(folder):
            if each.torch_version or each.is_project_root:
                return each.torch_version
        return None

    def _upwards(self, folder: str) -> list[_Folder]:
        if folder not in self._folders:
            above = self._folders.get(os.path.dirname(folder), [])
            for step in [folder] if above else reversed(lineage(folder)):
                if step not in self._folders:
                    self._folders[step] = [_Folder(step, self._flags), *above]
                above = self._folders[step]
        return self._folders[folder]

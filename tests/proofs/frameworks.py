"""Run programs on the real frameworks, in the environments that `scripts/prove` installs."""

import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

# Each framework's environment, and the slow modules that are imported once for all its programs.
FRAMEWORKS = {
    "torch": ("main", "torch torch._dynamo"),  # The first optimizer imports _dynamo.
    "lightning": ("main", "torch._dynamo lightning accelerate"),
    "zoo": ("zoo", "torch._dynamo"),
    "jax": ("main", "jax flax.linen flax.nnx optax"),
    "sklearn": ("main", "pandas sklearn.ensemble sklearn.model_selection imblearn"),
    "tensorflow": ("tensorflow", "tensorflow keras"),
    "mxnet": ("mxnet", ""),  # Its import starts threads, which a fork would lose.
}

# Every proof is tiny, so more threads would only fight over the cores.
SETTINGS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TF_CPP_MIN_LOG_LEVEL": "2"}


class Ran(NamedTuple):
    """What a program did. Both texts are stripped."""

    exit_code: int
    printed: str
    stderr: str

    @property
    def ok(self):
        return self.exit_code == 0

    @property
    def error(self):
        """The last line of the traceback, or nothing after a clean exit."""
        return "" if self.ok else self.stderr.rpartition("\n")[2] or f"exit code {self.exit_code}"


class Framework:
    def __init__(self, python, modules):
        self.python = python
        self._server = subprocess.Popen(
            [python, Path(__file__).with_name("fork_server.py"), *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | SETTINGS,
        )

    def run(self, program, *arguments, stdin="", env=None, seconds=300):
        """Run source text, or the file at a `Path`, in its own process and an empty folder."""
        with tempfile.TemporaryDirectory() as name:
            root = Path(name)
            if isinstance(program, str):
                source, program = dedent(program), root / "program.py"
                program.write_text(source)
            streams = [root / "stdin", root / "stdout", root / "stderr"]
            for stream, text in zip(streams, [stdin, "", ""], strict=True):
                stream.write_text(text)
            (root / "work").mkdir()
            exit_code = self._ask(
                program=program.absolute(),
                arguments=arguments,
                env=env or {},
                folder=root / "work",
                streams=streams,
                seconds=seconds,
            )
            ran = Ran(exit_code, *(stream.read_text().strip() for stream in streams[1:]))
        assert exit_code != -signal.SIGALRM, f"no end after {seconds} s:\n{ran.stderr}"
        return ran

    def output(self, program, *arguments, **options):
        """What a program prints. It must succeed."""
        ran = self.run(program, *arguments, **options)
        assert ran.ok, ran.stderr
        return ran.printed

    def close(self):
        self._server.communicate()

    def _ask(self, **request):
        print(json.dumps(request, default=os.fspath), file=self._server.stdin, flush=True)
        answer = self._server.stdout.readline()
        assert answer, f"{self.python} could not import its framework"
        return int(answer)

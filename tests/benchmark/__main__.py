"""Measure mlint's speed and memory, as ratios within one run. Exits with 1 if a bar is missed."""

import argparse
import platform
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from mlint.running.pool import available_cores
from tests.benchmark import samples
from tests.benchmark.timing import INSTALLED, install_mlint, parse_time, peer, timed, typical
from tests.editors.client import Client
from tests.support import Project, notebook

MLINT = INSTALLED / "mlint"


def on_corpus(scratch, folders):
    for folder in folders:
        shutil.copytree(folder, scratch / folder.name)
    (scratch / ".git").mkdir()
    files = sorted(scratch.rglob("*.py"))
    # In turns, as the speed of a shared machine drifts.
    turns = [(parse_time(scratch), timed(MLINT, "--no-cache", cwd=scratch)) for _ in range(3)]
    floor, cold = sorted(turns, key=lambda turn: turn[1].seconds / turn[0])[1]
    filling = timed(MLINT, cwd=scratch)
    warm = typical(5, MLINT, cwd=scratch)
    if not cold.output == filling.output == timed(MLINT, cwd=scratch).output:
        raise SystemExit("the cache changed the findings")
    checkout = scratch.with_name(f"{scratch.name}-checkout")
    shutil.copytree(scratch, checkout)
    restored = timed(MLINT, cwd=checkout)
    shutil.rmtree(checkout)
    if restored.output != cold.output:
        raise SystemExit("the restored cache changed the findings")
    with files[len(files) // 2].open("a") as file:
        file.write("\n# edited\n")
    edited = timed(MLINT, cwd=scratch).seconds
    yield f"ast.parse of {len(files)} files", floor, None, None
    yield "cold / ast.parse", cold.seconds, cold.seconds / floor, 6
    yield "cold, filling the cache / ast.parse", filling.seconds, filling.seconds / floor, None
    yield "unchanged tree / ast.parse", warm, warm / floor, 0.15
    yield "new checkout / ast.parse", restored.seconds, restored.seconds / floor, 0.3
    yield "after one edit / ast.parse", edited, edited / floor, None
    yield "MB in the largest process", None, max(cold.megabytes, filling.megabytes), 400


def on_one_file(scratch, repeats):
    cases = (("nothing to find", samples.ordinary), ("one finding", samples.with_findings))
    for label, make in cases:
        where = {"cwd": scratch, "stdin": scratch / "model.py"}
        where["stdin"].write_text(make(500))
        findings = len(timed(MLINT, "-", **where).output.splitlines())
        if findings != (make is samples.with_findings):
            raise SystemExit(f"the sample with {label} gave {findings} findings")
        # In turns, so that a busy moment of the machine slows both.
        commands = (peer("flake8"), MLINT)
        turns = [[timed(each, "-", **where).seconds for each in commands] for _ in range(repeats)]
        flake8, mlint = map(median, zip(*turns, strict=True))
        edit = edit_time(scratch, make(500), repeats)
        yield f"500 lines, {label}: flake8", flake8, None, None
        yield "  mlint on stdin / flake8", mlint, mlint / flake8, None
        yield "  language server, one edit / flake8", edit, edit / flake8, 1 / 3


def on_notebook(scratch, repeats):
    """The time that each further notebook adds to a run."""
    for number in range(21):
        (scratch / f"n{number}.ipynb").write_text(notebook(*samples.analysis_cells()))
    command = (MLINT, "--no-cache", "--jobs=1")
    one, every = (typical(repeats, *command, path, cwd=scratch) for path in ("n0.ipynb", "."))
    if timed(*command, cwd=scratch).output.count(b" ML701 ") != 21:
        raise SystemExit("the sample notebook's leak was not found")
    yield "a notebook of 63 cells with a leak", one, None, None
    yield "  each further one", (every - one) / 20, None, None


def on_commit(scratch, files, repeats):
    """Where they lie, so that their imports are followed."""
    commands = ((peer("flake8"), "--isolated"), (MLINT, "--no-cache"))
    paths = [path.resolve() for path in files]
    turns = [[timed(*c, *paths, cwd=scratch).seconds for c in commands] for _ in range(repeats)]
    flake8, mlint = map(median, zip(*turns, strict=True))
    yield f"a commit of {len(files)} files: flake8", flake8, None, None
    yield "  mlint / flake8", mlint, mlint / flake8, 2
    for path in paths:
        shutil.copytree(path.parent, scratch, dirs_exist_ok=True)
    for path in paths:
        flake8 = typical(repeats, peer("flake8"), "--isolated", path, cwd=scratch)
        edit = edit_time(scratch, path.read_text("utf-8"), repeats, path.name)
        yield f"  language server, an edit of {path.name} / flake8", edit, edit / flake8, 1 / 3


def edit_time(scratch, text, repeats, name="model.py"):
    times = []
    with Client(Project(scratch), INSTALLED / "mlint-lsp") as client:
        uri = client.open(name, text)
        client.diagnostics(uri)
        for number in range(repeats):
            start = time.perf_counter()
            client.change(uri, f"{text}edit = {number}\n")
            client.diagnostics(uri)
            times.append(time.perf_counter() - start)
    return median(times)


def on_growth(scratch):
    shapes = {
        "files": lambda n: [samples.with_findings(200) + f"x = {i}\n" for i in range(50 * n)],
        "lines in a file": lambda n: [samples.with_findings(4000 * n, findings=40 * n)],
        "lines in a function": lambda n: [samples.one_function(2000 * n)],
        "findings in a function": lambda n: [samples.many_findings(150 * n)],
        "depth of a call chain": lambda n: [samples.call_chain(300 * n)],
    }

    def seconds(texts):
        folder = Path(tempfile.mkdtemp(dir=scratch))
        for number, text in enumerate(texts):
            (folder / f"m{number}.py").write_text(text)
        command = (MLINT, "--no-cache", "--jobs=1")
        runs = [timed(*command, cwd=folder) for _ in range(3)]
        if b" ML000 " in runs[0].output or not runs[0].output:
            raise SystemExit(f"a sample was not analysed: {runs[0].output[:200]}")
        return min(run.seconds for run in runs)

    # Left in, the fixed cost would flatter every ratio.
    start_up = seconds([samples.with_findings(0)])
    for label, make in shapes.items():
        small, large = (seconds(make(size)) - start_up for size in (1, 10))
        yield f"ten times the {label}, less start-up", large, large / small, 15


def beside_peers(folder):
    mlint = timed(MLINT, "--no-cache", "--isolated", cwd=folder).seconds
    yield f"mlint on {folder.name}", mlint, None, None
    commands = {"ruff": ("check", "--no-cache", "--isolated"), "flake8": ("--isolated",)}
    commands["pylint"] = ("--recursive=y", "--exit-zero", "--persistent=n", "--jobs=0")
    for name in ("ruff", "flake8", "pylint", "torchfix"):
        seconds = timed(peer(name), *commands.get(name, ()), ".", cwd=folder).seconds
        yield f"  {name} / mlint", seconds, seconds / mlint, None


def main():
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("corpus", nargs="*", type=Path, help="folders of real code")
    parser.add_argument("--peers", type=Path, help="run Ruff, flake8, pylint and TorchFix on this")
    parser.add_argument("--commit", nargs="+", type=Path, help="the files of a typical commit")
    parser.add_argument(
        "--only", choices=["corpus", "file", "notebook", "commit", "growth", "peers"]
    )
    parser.add_argument("--repeats", type=int, default=15, help="of each one-file measurement")
    arguments = parser.parse_args()
    parts = {
        "corpus": arguments.corpus and (lambda scratch: on_corpus(scratch, arguments.corpus)),
        "file": lambda scratch: on_one_file(scratch, arguments.repeats),
        "commit": arguments.commit
        and (lambda scratch: on_commit(scratch, arguments.commit, arguments.repeats)),
        "notebook": lambda scratch: on_notebook(scratch, 3),
        "growth": on_growth,
        "peers": arguments.peers and (lambda scratch: beside_peers(arguments.peers.resolve())),
    }
    print(f"Python {platform.python_version()}, {platform.platform()}, {available_cores()} cores")
    install_mlint()
    missed = False
    for name in [arguments.only] if arguments.only else parts:
        if not parts[name]:
            print(f"{name}: not measured, since no code was named")
            continue
        with tempfile.TemporaryDirectory() as scratch:
            for label, seconds, figure, bar in parts[name](Path(scratch)):
                fails = bar is not None and figure > bar
                missed |= fails
                cells = (
                    "" if seconds is None else f"{seconds:.3f} s",
                    "" if figure is None else f"{figure:.3g}",
                    "" if bar is None else f"bar {bar:.3g}{'  MISSED' if fails else ''}",
                )
                print("{:<54}{:>11}{:>9}  {}".format(label, *cells).rstrip(), flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

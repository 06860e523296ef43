"""Import the named modules once, then run each requested program in a fork of this process.

This runs in a framework's environment, so it imports nothing of mlint. A request is a line of JSON
on standard input, and its answer is the program's exit code on standard output.
"""

import atexit
import contextlib
import gc
import importlib
import json
import os
import runpy
import signal
import sys


def serve(answers):
    """Returns a request in each child, and None in the server once its input ends."""
    for line in sys.stdin:
        child = os.fork()
        if not child:
            answers.close()
            return json.loads(line)
        _, status = os.waitpid(child, 0)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)  # Ranks and loader workers that it left behind.
        print(os.waitstatus_to_exitcode(status), file=answers, flush=True)
    return None


def become(program, arguments, env, folder, streams, seconds):
    os.setpgid(0, 0)
    signal.alarm(seconds)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR), number)
    os.chdir(folder)
    os.environ.update(env)
    sys.dont_write_bytecode = True
    sys.argv = [program, *arguments]
    sys.path[0] = os.path.dirname(program)
    runpy.run_path(program, run_name="__main__")


def skip_teardown():
    """Unloading a framework takes longer than most proofs do."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


if __name__ == "__main__":
    modules = sys.argv[1:]
    succeeded = False
    if modules:
        atexit.register(lambda: succeeded and skip_teardown())  # The first to register runs last.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What an import prints is no answer.
    for module in modules:
        importlib.import_module(module)
    sys.stdout.flush()
    gc.freeze()  # Or each child would copy the framework's objects just to collect them.
    if request := serve(answers):
        become(**request)
    succeeded = True

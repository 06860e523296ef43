"""Goes wrong in the way that the checked code names, as in `fault("hang")`."""

import os
import signal
import time
from pathlib import Path

from mlint.plugin import Report, rule


@rule("XY200", "fault", words=["fault"])
def fault(scope):
    for call in scope.calls:
        if getattr(call.func, "value", None) != "fault":
            continue
        kind, *details = (argument.value.evaluated_value for argument in call.args)
        if kind == "raise":
            raise ZeroDivisionError("on purpose")
        elif kind == "segfault":
            signal.raise_signal(signal.SIGSEGV)
        elif kind == "killed":
            signal.raise_signal(signal.SIGKILL)
        elif kind == "exit":
            os._exit(3)
        elif kind == "memory":
            bytearray(6 * 1024**3)
        elif kind == "hang":
            Path("hanging").write_text(str(os.getpid()))
            time.sleep(600)
        elif kind == "work":
            Path("working").touch()
            done = time.process_time() + details[0]
            while time.process_time() < done:
                time.sleep(details[1])
                sum(range(100_000))
        elif kind == "print":
            print("noise")
        elif kind == "delete":
            os.unlink(details[0])
        elif kind == "append":
            with open(details[0], "a") as file:
                file.write(details[1])
        elif kind == "say":
            yield Report(call, details[0], "stop", related=((call.func, details[0]),))

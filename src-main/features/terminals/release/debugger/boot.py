"""Loads the other scripts from the order that Honk wrote, since none of them is a file by now."""

import os
import sys
import types


def boot(order):
    for name, source in order["scripts"].items():
        sys.modules[name] = types.ModuleType(name)
        exec(compile(source, f"{name}.py", "exec"), vars(sys.modules[name]))
    job = order["jobs"][int(os.environ.get("HONK_JOB", 0))]
    sys.modules["take"].run(job, sys.modules["system"], sys.modules["tool"].Debugger)

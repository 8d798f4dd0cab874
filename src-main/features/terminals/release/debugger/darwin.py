"""Reads a paused process through Honk's helper, and its threads through lldb."""

import json
import subprocess
import termios

from view import Terminal, View, watched_by_call

# On a master here, FIONREAD counts what awaits the slave. What awaits the master is in the output queue.
UNREAD_REQUESTS = [termios.FIONREAD, termios.TIOCOUTQ]
# The process is paused meanwhile, and the helper needs milliseconds.
HELPER_LIMIT_SECS = 5
# By the name of the stub that a thread is in, without its underscores and its _nocancel.
CALLS = {
    "read": "single",
    "readv": "single",
    "write": "single",
    "writev": "single",
    "ioctl": "single",
    "poll": "poll",
    "select": "select",
    "pselect": "select",
}


def require_same_process(job):
    describe(job)


def look_around(_job):
    """Nothing is read beforehand, since the helper lists every terminal in use at each look."""


def look(job, debugger, _surroundings):
    described = describe(job)
    if "watched" not in described:
        raise RuntimeError("what it watches could not be read")
    watched = set(described["watched"])
    for stub, arguments in debugger.stubs_of_threads():
        name = stub.strip("_").split("$")[0].replace("_nocancel", "")
        watched |= watched_by_call(CALLS.get(name), arguments, debugger.read)

    terminals = {each["fd"]: terminal_of(each) for each in described["terminals"]}
    return View(terminals, watched, set(described["terminals_in_use"]), lambda pty: pty["node"])


def terminal_of(described):
    end = "master" if described["master"] else "slave"
    return Terminal(described["index"], end, described["access"], described["nonblocking"])


def describe(job):
    command = [job["helper"], "descriptors", str(job["pid"])]
    answer = subprocess.run(command, capture_output=True, timeout=HELPER_LIMIT_SECS, check=True)
    described = json.loads(answer.stdout)["data"]
    if str(described["start_secs"]) != job["start_id"]:
        raise RuntimeError("it has exited, and another process has its PID")
    return described

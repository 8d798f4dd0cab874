"""Reads a paused process through /proc."""

import contextlib
import os
import platform
import re
import stat
import struct
import termios

from view import Terminal, View, watched_by_call

UNREAD_REQUESTS = [termios.FIONREAD]
SLAVE_MAJOR = 136
# Positions in /proc/PID/stat, counted from the field after the name.
TERMINAL_FIELD = 4
START_FIELD = 19
MAYBE_SLAVE = re.compile(r"(/\d+|/dev/console)( \(deleted\))?$")
GONE_OR_PRIVATE = (FileNotFoundError, ProcessLookupError, PermissionError)
# Where x86-64 puts a signal's context and its siginfo, from the handler's stack pointer.
CONTEXT_OFFSET = 8
SIGINFO_OFFSET = 312
# rdi, rsi and rdx in that context: the first three arguments of the call that the signal came in.
SAVED_ARGUMENTS = struct.Struct("104x2Q16xQ")


def require_same_process(job):
    if not os.path.exists(f"/proc/{job['pid']}/exe"):
        raise RuntimeError("it has exited")
    start_ticks = job["start_id"].split("-")[-1]
    if stat_fields(job["pid"])[START_FIELD] != start_ticks:
        raise RuntimeError("it has exited, and another process has its PID")


def look_around(job):
    """Reads the processes that Honk cannot vouch for. The pause need then cover only newer ones."""
    pids = all_pids()
    return pids, used_by(pids - set(job["known_pids"]))


def look(job, debugger, surroundings):
    pid = job["pid"]
    terminals, watched = {}, watched_by_threads(job, debugger)
    for fd in map(int, os.listdir(f"/proc/{pid}/fd")):
        link = os.readlink(f"/proc/{pid}/fd/{fd}")
        if link == "anon_inode:[eventpoll]":
            watched.update(map(int, re.findall(r"^tfd:\s*(\d+)", info_of(pid, fd), re.M)))
        elif link.endswith("/ptmx") or slave_index(pid, fd, link) is not None:
            info = info_of(pid, fd)
            flags = int(re.search(r"^flags:\s*(\d+)", info, re.M)[1], 8)
            master = re.search(r"^tty-index:\s*(\d+)", info, re.M)
            index, end = (int(master[1]), "master") if master else (slave_index(pid, fd, link), "slave")
            terminals[fd] = Terminal(index, end, flags & os.O_ACCMODE, bool(flags & os.O_NONBLOCK))
            if flags & os.O_ASYNC:
                watched.add(fd)

    def node_of(pty):
        slaves = [each["fd"] for each in pty["descriptors"] if each["end"] == "slave"]
        return f"/proc/{pid}/fd/{slaves[0]}" if slaves else pty["node"]

    earlier_pids, used_earlier = surroundings
    return View(terminals, watched, used_earlier | used_by(all_pids() - earlier_pids), node_of)


def watched_by_threads(job, debugger):
    pid = job["pid"]
    watched = set()
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:

        def read(address, size):
            data = os.pread(memory.fileno(), size, address)
            if len(data) < size:
                raise OSError("what it watches could not be read")
            return data

        for number, *arguments in current_calls(pid, debugger, read):
            watched |= watched_by_call(job["calls"].get(str(number)), arguments, read)
    return watched


def current_calls(pid, debugger, read):
    if platform.machine() == "aarch64":
        # There the kernel has wound an interrupted call back, and forgotten it, before the thread stops.
        return debugger.registers_of_threads(["x8", "x0", "x1", "x2", "x3"])
    lines = [text_of(f"/proc/{pid}/task/{thread}/syscall") for thread in os.listdir(f"/proc/{pid}/task")]
    calls = [[int(word, 0) for word in line.split()] for line in lines]
    return [as_before_signal(call, read) for call in calls]


def as_before_signal(call, read):
    """A thread on its way into a handler shows its old call's number, but the handler's arguments."""
    number, *arguments, stack, _pc = call
    context = stack + CONTEXT_OFFSET
    if arguments[1:3] != [stack + SIGINFO_OFFSET, context]:
        return call
    saved = SAVED_ARGUMENTS.unpack(read(context, SAVED_ARGUMENTS.size))
    return [number, *saved, *arguments[len(saved) :]]


def all_pids():
    return {int(name) for name in os.listdir("/proc") if name.isdigit()}


def used_by(pids):
    """The indexes of the PTYs that these processes are on, or hold the slave of."""
    indexes = set()
    for pid in pids:
        with contextlib.suppress(*GONE_OR_PRIVATE):
            terminal = int(stat_fields(pid)[TERMINAL_FIELD])
            if os.major(terminal) == SLAVE_MAJOR:
                indexes.add(os.minor(terminal))
            for fd in os.listdir(f"/proc/{pid}/fd"):
                # It is running, and one descriptor that it closes must not hide the rest.
                with contextlib.suppress(*GONE_OR_PRIVATE):
                    indexes.add(slave_index(pid, fd, os.readlink(f"/proc/{pid}/fd/{fd}")))
    return indexes


def slave_index(pid, fd, link):
    # A stat of anything else could block on a dead network mount.
    if not MAYBE_SLAVE.search(link):
        return None
    node = os.stat(f"/proc/{pid}/fd/{fd}")
    is_slave = stat.S_ISCHR(node.st_mode) and os.major(node.st_rdev) == SLAVE_MAJOR
    return os.minor(node.st_rdev) if is_slave else None


def stat_fields(pid):
    return text_of(f"/proc/{pid}/stat").rpartition(") ")[2].split()


def info_of(pid, fd):
    return text_of(f"/proc/{pid}/fdinfo/{fd}")


def text_of(path):
    with open(path, encoding="latin-1") as file:
        return file.read()

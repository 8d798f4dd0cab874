"""Runs inside gdb or lldb, and carries out a job from attach to detach without Honk.

Honk has chosen the PTYs. This can only strike some out, by what shows while the process is paused.
The pause shows as one after Ctrl-Z and `fg` does: a blocked `epoll_wait` returns EINTR, and a large `write`
may return a short count.
"""

import errno
import json
import select
import signal
import struct
import time

from view import POLLFD

REPORT_FD = 3
COUNT = struct.Struct("i")
# How Linux answers for a slave that has hung up, and macOS for a master whose slave was never opened.
NOTHING_TO_READ = (-errno.EIO, -errno.ENOTTY)
# Linux shows its own code for an interrupted poll, which only a debugger ever sees.
ERESTARTNOHAND = 514
INTERRUPTED = (-errno.EINTR, -ERESTARTNOHAND)
# SIGSTOP cannot be held back, and interrupts even a poll that does not wait. Each one does so once.
POLL_TRIES = 3
# A debugger that quits in mid-call would leave the process with our registers.
FAREWELLS = (signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP)


def run(job, system, open_debugger):
    for farewell in FAREWELLS:
        signal.signal(farewell, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_BLOCK, FAREWELLS)

    report = {"taken": [], "left": {}}
    try:
        system.require_same_process(job)
        pause_and_take(job, system, open_debugger(job), report)
    except Exception as error:
        report["error"] = str(error) or type(error).__name__
    with open(REPORT_FD, "w") as file:
        print(json.dumps(report), file=file)


def pause_and_take(job, system, debugger, report):
    surroundings = system.look_around(job)
    # Starting the debugger has taken time.
    system.require_same_process(job)
    began = time.monotonic()
    debugger.attach()
    try:
        system.require_same_process(job)
        view = system.look(job, debugger, surroundings)
        take(job, view, system, debugger, report)
    finally:
        debugger.detach()
        report["paused_ms"] = round((time.monotonic() - began) * 1000)


def take(job, view, system, debugger, report):
    def without(ptys, reason, applies):
        struck = {pty["id"] for pty in ptys if applies(pty)}
        report["left"].update(dict.fromkeys(struck, reason))
        return [pty for pty in ptys if pty["id"] not in struck]

    ptys = without(job["ptys"], "changed", lambda pty: has_changed(pty, view))
    ptys = without(ptys, "watched", lambda pty: view.watched.intersection(fds_of(pty)))
    if not ptys:
        return

    fds = [fd for pty in ptys for fd in fds_of(pty)]
    with debugger.borrowed_thread(POLLFD.size * len(fds)) as scratch:
        events = poll(debugger, scratch, fds)
        unread, refusals = find_unread(debugger, scratch, events, system.UNREAD_REQUESTS)

        def has_output(pty):
            return not unread.isdisjoint(fds_of(pty))

        ptys = without(ptys, "unread", lambda pty: has_output(pty) and not pty["is_inherited"])

        def kind_of(fd):
            terminal = view.terminals[fd]
            holds_both = len({view.terminals[each].end for each in view.fds_on(terminal.index)}) > 1
            has_hung_up = bool(events[fd] & select.POLLHUP)
            return (
                terminal.end,
                terminal.access,
                terminal.nonblocking,
                holds_both,
                has_hung_up,
                refusals.get(fd),
            )

        kinds = {fd: kind_of(fd) for pty in ptys for fd in fds_of(pty)}
        kept, keepers = choose_keepers(ptys, kinds, has_output)
        ptys = without(ptys, "kept", lambda pty: pty["id"] in kept)
        moves = [(keepers[kinds[fd]], fd) for pty in ptys for fd in fds_of(pty)]
        moved = set()
        try:
            for fd in debugger.point(moves):
                moved.add(fd)
        finally:
            report["taken"] = [pty["id"] for pty in ptys if moved.issuperset(fds_of(pty))]


def fds_of(pty):
    return [descriptor["fd"] for descriptor in pty["descriptors"]]


def has_changed(pty, view):
    planned = {descriptor["fd"]: descriptor["end"] for descriptor in pty["descriptors"]}
    now = {fd: view.terminals[fd].end for fd in view.fds_on(pty["index"])}
    return now != planned or pty["index"] in view.in_use or view.was_reopened(pty)


def poll(debugger, scratch, fds):
    asked = b"".join(POLLFD.pack(fd, select.POLLIN, 0) for fd in fds)
    debugger.write(scratch, asked)
    for _ in range(POLL_TRIES):
        [result] = debugger.call([("poll", scratch, len(fds), 0)])
        if result not in INTERRUPTED:
            break
    if result < 0:
        raise RuntimeError(f"its terminals could not be polled (error {-result})")
    return {fd: events for fd, _, events in POLLFD.iter_unpack(debugger.read(scratch, len(asked)))}


def find_unread(debugger, scratch, events, requests):
    """Each is asked, since a hung-up slave polls as readable too, and macOS may refuse to poll a device."""
    doubtful = [fd for fd, seen in events.items() if seen & (select.POLLIN | select.POLLNVAL)]
    unread, refusals = set(), {}
    for request in requests if doubtful else []:
        calls = [("ioctl", fd, request, scratch + COUNT.size * slot) for slot, fd in enumerate(doubtful)]
        results = debugger.call(calls)
        counts = COUNT.iter_unpack(debugger.read(scratch, COUNT.size * len(doubtful)))
        for fd, result, (count,) in zip(doubtful, results, counts):
            if result in NOTHING_TO_READ:
                refusals[fd] = result
            elif result != 0 or count != 0:
                unread.add(fd)
    return unread, refusals


def choose_keepers(ptys, kinds, has_output):
    """Duplicates share their state, so one descriptor of each kind stays for the others to point at."""
    kept, keepers = set(), {}
    # No descriptor may gain another's output. An earlier release kept the one with the most descriptors.
    for pty in sorted(ptys, key=lambda pty: (has_output(pty), -len(pty["descriptors"]))):
        for fd in fds_of(pty):
            if kinds[fd] not in keepers:
                keepers[kinds[fd]] = fd
                kept.add(pty["id"])
    return kept, keepers

"""What a paused process holds and watches, on any system."""

import collections
import os
import struct

Terminal = collections.namedtuple("Terminal", "index end access nonblocking")

POLLFD = struct.Struct("ihh")
# More than a process may have open, so these are not the arguments of a poll or a select.
MOST_WATCHED = 1 << 20
# Honk's stamps went through a float.
STAMP_TOLERANCE_MS = 0.01


class View:
    def __init__(self, terminals, watched, in_use, node_of):
        self.terminals = terminals
        self.watched = watched
        self.in_use = in_use
        self._node_of = node_of
        self._fds = collections.defaultdict(list)
        for fd, terminal in terminals.items():
            self._fds[terminal.index].append(fd)

    def fds_on(self, index):
        return self._fds[index]

    def was_reopened(self, pty):
        """A program that closes a PTY and opens another often gets the same number and the same index."""
        stamp_ms = os.stat(self._node_of(pty)).st_ctime_ns / 1e6
        return abs(stamp_ms - pty["stamp"]) > STAMP_TOLERANCE_MS


def watched_by_call(kind, arguments, read):
    """The descriptors that one thread's current system call is about."""
    if kind == "single":
        return {arguments[0] & 0xFFFFFFFF}
    if kind == "select":
        return selected(arguments, read)
    if kind == "poll":
        # One that asks for no event still waits for a hangup.
        return polled(arguments, read)
    if kind == "resumed":
        # The kernel does not say which call it resumes. If that is a poll, its arguments are still there.
        try:
            fds = polled(arguments, read)
        except (OSError, ValueError, OverflowError):
            return set()
        # A poll would not have waited on a number that cannot be open.
        return fds if all(fd < MOST_WATCHED for fd in fds) else set()
    return set()


def polled(arguments, read):
    address, count = arguments[0], checked(arguments[1])
    entries = POLLFD.iter_unpack(read(address, POLLFD.size * count)) if count else []
    return {fd for fd, _, _ in entries}


def selected(arguments, read):
    count = checked(arguments[0])
    bits = 0
    for address in arguments[1:4]:
        if address and count:
            bits |= int.from_bytes(read(address, (count + 7) // 8), "little")
    return {fd for fd in range(count) if bits >> fd & 1}


def checked(argument):
    count = argument & 0xFFFFFFFF
    if count > MOST_WATCHED:
        raise ValueError("what it watches could not be read")
    return count

"""Makes system calls in a paused process through gdb, on Linux.

Each is one step over a system call instruction that the process already has. No code of the
process runs, and its stack, errno and floating-point state are never touched. gdb's own `call` would
need symbols, which are slow to load and wrong once a library has been upgraded.
"""

import contextlib
import ctypes
import fcntl
import mmap
import os
import re
import signal
import time

import gdb

from linux_calls import ABI, find_instruction, is_at_a_call, registers_for

SETTINGS = [
    "set auto-solib-add off",
    "set exec-file-mismatch off",
    # With no libraries to find, gdb sets no breakpoint in the loader.
    "set sysroot /dev/null",
    "handle all nostop noprint pass",
    "handle SIGINT nostop noprint pass",
]
PTRACE_DETACH = 17
PTRACE_GETSIGMASK = 0x420A
PTRACE_SETSIGMASK = 0x420B
# A step ends in SIGTRAP, and the kernel would drop the process's handler for that if it were blocked.
ALL_BUT_SIGTRAP = ~(1 << (signal.SIGTRAP - 1))
# Two zero longs, which tell ppoll not to wait.
TIMESPEC_BYTES = 16
# Ample for a thread to be scheduled. The others stay paused meanwhile, so it is no longer.
HEAD_START_SECS = 0.25
POLL_SECS = 0.001
BEGAN_SHIELDED = signal.SIGTERM in signal.pthread_sigmask(signal.SIG_BLOCK, [])


class Debugger:
    def __init__(self, job):
        if not BEGAN_SHIELDED:
            start_afresh()
        self._pid = job["pid"]
        self._libc = ctypes.CDLL(None, use_errno=True)
        for setting in SETTINGS:
            execute(setting)
        # Naming the executable keeps gdb from loading its symbols while the process waits.
        execute(f"exec-file /proc/{self._pid}/exe")
        self._instruction = find_instruction(self._pid)

    def attach(self):
        execute(f"attach {self._pid}")

    def detach(self):
        if gdb.selected_inferior().pid:
            try:
                self._give_main_thread_a_head_start()
            finally:
                execute("detach")

    def read(self, address, size):
        return bytes(gdb.selected_inferior().read_memory(address, size))

    def write(self, address, data):
        gdb.selected_inferior().write_memory(address, data)

    def registers_of_threads(self, names):
        found = []
        for thread in gdb.selected_inferior().threads():
            thread.switch()
            found.append([register(name) for name in names])
        return found

    @contextlib.contextmanager
    def borrowed_thread(self, scratch_bytes):
        """Lends one thread, with memory to use, and gives it back as it was."""
        if self.read(self._instruction, len(ABI.instruction)) != ABI.instruction:
            raise RuntimeError("it has loaded other code since Honk looked")
        thread = self._thread_to_borrow()
        thread.switch()
        self._borrowed_id = id_of(thread)
        execute("set scheduler-locking on")
        names = ["pc", ABI.number, *ABI.arguments, *ABI.clobbered]

        with contextlib.ExitStack() as undo:
            undo.callback(set_registers, {name: register(name) for name in names})
            # Signals stay pending, so no handler runs while the other threads stand still.
            undo.callback(self._exchange_mask, self._exchange_mask(ALL_BUT_SIGTRAP))
            size = TIMESPEC_BYTES + scratch_bytes
            flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS
            self._no_wait = self._system_call("mmap", 0, size, mmap.PROT_READ | mmap.PROT_WRITE, flags, -1, 0)
            if self._no_wait < 0:
                raise RuntimeError(f"it has no memory to spare ({os.strerror(-self._no_wait)})")
            undo.callback(self._system_call, "munmap", self._no_wait, size)
            yield self._no_wait + TIMESPEC_BYTES

    def call(self, calls):
        return [self._call(*each) for each in calls]

    def point(self, moves):
        """Makes each number a duplicate of its keeper. Yields those for which that worked."""
        for keeper in {keeper for keeper, _ in moves}:
            self._system_call("fcntl", keeper, fcntl.F_SETFD, fcntl.FD_CLOEXEC)
        for keeper, fd in moves:
            if self._system_call("dup3", keeper, fd, os.O_CLOEXEC) == fd:
                yield fd

    def _thread_to_borrow(self):
        """The main one. Where a call costs a thread its vector registers, one that is at a call anyway."""
        threads = sorted(gdb.selected_inferior().threads(), key=lambda thread: id_of(thread) != self._pid)
        if not ABI.clears_vectors:
            return threads[0]
        for thread in threads:
            thread.switch()
            # The bytes before a library's first instruction may not be mapped.
            with contextlib.suppress(gdb.MemoryError):
                if is_at_a_call(register("pc"), self.read):
                    return thread
        raise RuntimeError("each of its threads was in mid-computation, and on Arm none is borrowed then")

    def _call(self, name, *arguments):
        if name != "poll":
            return self._system_call(name, *arguments)
        # Arm has only ppoll.
        address, count, _ = arguments
        return self._system_call("ppoll", address, count, self._no_wait, 0)

    def _system_call(self, name, *arguments):
        set_registers(registers_for(self._instruction, name, arguments))
        execute("stepi")
        if register("pc") != self._instruction + len(ABI.instruction):
            raise RuntimeError("a system call was interrupted")
        return register(ABI.result)

    def _give_main_thread_a_head_start(self):
        """Signals that came during the pause go to the first thread that runs, and gdb frees this one last.

        The kernel would have chosen it, and Python runs no handler until its call has been interrupted.
        """
        if self._signals("SigPnd") & 1 << (signal.SIGSTOP - 1):
            return  # The stop that gdb asked for is still on its way, and only gdb can take it back.
        self._libc.ptrace(PTRACE_DETACH, self._pid, None, None)
        deadline = time.monotonic() + HEAD_START_SECS
        while self._signals("ShdPnd") & ~self._signals("SigBlk") and time.monotonic() < deadline:
            time.sleep(POLL_SECS)

    def _signals(self, field):
        with open(f"/proc/{self._pid}/status", encoding="latin-1") as status:
            return int(re.search(rf"^{field}:\s*(\w+)", status.read(), re.M)[1], 16)

    def _exchange_mask(self, mask):
        """gdb has no command for this, but we run on the thread that is the tracer."""
        old, new = ctypes.c_uint64(), ctypes.c_uint64(mask)
        for request, value in [(PTRACE_GETSIGMASK, old), (PTRACE_SETSIGMASK, new)]:
            size = ctypes.c_size_t(ctypes.sizeof(value))
            if self._libc.ptrace(request, self._borrowed_id, size, ctypes.byref(value)) != 0:
                raise RuntimeError(f"its signals could not be held ({os.strerror(ctypes.get_errno())})")
        return old.value


def start_afresh():
    """Becomes a new gdb, which has SIGTERM blocked from its first instruction, as it is by now.

    This one may have noted the signal already. It would quit in mid-attach, and leave the process stopped.
    """
    if "HONK_AFRESH" in os.environ:
        raise RuntimeError("this gdb cannot be kept from quitting half-way")
    with open("/proc/self/cmdline", "rb") as file:
        command = file.read().split(b"\0")[:-1]
    os.execve(os.readlink("/proc/self/exe"), command, {**os.environ, "HONK_AFRESH": "1"})


def execute(command):
    gdb.execute(command, to_string=True)


def id_of(thread):
    return thread.ptid[1]


def register(name):
    return int(gdb.newest_frame().read_register(name))


def set_registers(values):
    execute("set var " + ", ".join(f"${name} = {value}" for name, value in values.items()))

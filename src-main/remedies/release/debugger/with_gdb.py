"""Makes system calls in a paused process through gdb, on Linux.

Each is one step over a system call instruction of the process's own libraries. No code of the
process runs, and its stack, errno and floating-point state are never touched. gdb's own `call` would
need symbols, which are slow to load and wrong once a library has been upgraded.
"""

import collections
import contextlib
import ctypes
import fcntl
import mmap
import os
import signal

import gdb

Abi = collections.namedtuple("Abi", "instruction alignment number arguments result clobbered calls")
ABIS = {
    "i386:x86-64": Abi(
        instruction=b"\x0f\x05",
        alignment=1,
        number="rax",
        arguments=["rdi", "rsi", "rdx", "r10", "r8", "r9"],
        result="rax",
        # orig_rax is how the kernel knows which interrupted call to resume.
        clobbered=["rcx", "r11", "eflags", "orig_rax"],
        calls={"mmap": 9, "munmap": 11, "ioctl": 16, "fcntl": 72, "ppoll": 271, "dup3": 292},
    ),
    "aarch64": Abi(
        instruction=b"\x01\x00\x00\xd4",
        alignment=4,
        number="x8",
        arguments=["x0", "x1", "x2", "x3", "x4", "x5"],
        result="x0",
        clobbered=[],
        calls={"mmap": 222, "munmap": 215, "ioctl": 29, "fcntl": 25, "ppoll": 73, "dup3": 24},
    ),
}

SETTINGS = [
    "set auto-solib-add off",
    "set exec-file-mismatch off",
    # With no libraries to find, gdb sets no breakpoint in the loader.
    "set sysroot /dev/null",
    "handle all nostop noprint pass",
    "handle SIGINT nostop noprint pass",
]
PTRACE_GETSIGMASK = 0x420A
PTRACE_SETSIGMASK = 0x420B
# A step ends in SIGTRAP, and the kernel would drop the process's handler for that if it were blocked.
ALL_BUT_SIGTRAP = ~(1 << (signal.SIGTRAP - 1))
# Two zero longs, which tell ppoll not to wait.
TIMESPEC_BYTES = 16


class Gdb:
    def __init__(self, job):
        self._pid = job["pid"]
        self._libc = ctypes.CDLL(None, use_errno=True)
        for setting in SETTINGS:
            execute(setting)
        # Naming the executable keeps gdb from loading its symbols while the process waits.
        execute(f"exec-file /proc/{self._pid}/exe")

    def attach(self):
        execute(f"attach {self._pid}")

    def detach(self):
        if gdb.selected_inferior().pid:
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
        """Lends the main thread, with memory to use, and gives it back as it was."""
        [main] = [thread for thread in gdb.selected_inferior().threads() if thread.ptid[1] == self._pid]
        main.switch()
        execute("set scheduler-locking on")
        self._abi = ABIS[gdb.selected_frame().architecture().name()]
        self._instruction = self._find_instruction()
        names = ["pc", self._abi.number, *self._abi.arguments, *self._abi.clobbered]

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

    def _call(self, name, *arguments):
        if name != "poll":
            return self._system_call(name, *arguments)
        # Arm has only ppoll.
        address, count, _ = arguments
        return self._system_call("ppoll", address, count, self._no_wait, 0)

    def _system_call(self, name, *arguments):
        abi = self._abi
        set_registers({"pc": self._instruction, abi.number: abi.calls[name], **dict(zip(abi.arguments, arguments))})
        execute("stepi")
        if register("pc") != self._instruction + len(abi.instruction):
            raise RuntimeError("a system call was interrupted")
        return register(abi.result)

    def _find_instruction(self):
        with open(f"/proc/{self._pid}/maps", encoding="latin-1") as maps:
            libraries = [line.split()[0] for line in maps if " r-xp " in line and ".so" in line]
        spans = [[int(end, 16) for end in span.split("-")] for span in libraries]
        # The loader is among the smallest, and makes system calls.
        for start, end in sorted(spans, key=lambda span: span[1] - span[0]):
            code = self.read(start, end - start)
            offset = code.find(self._abi.instruction)
            if offset >= 0 and offset % self._abi.alignment == 0:
                return start + offset
        raise RuntimeError("it has no shared library through which to make a system call")

    def _exchange_mask(self, mask):
        """gdb has no command for this, but we run on the thread that is the tracer."""
        old, new = ctypes.c_uint64(), ctypes.c_uint64(mask)
        for request, value in [(PTRACE_GETSIGMASK, old), (PTRACE_SETSIGMASK, new)]:
            size = ctypes.c_size_t(ctypes.sizeof(value))
            if self._libc.ptrace(request, self._pid, size, ctypes.byref(value)) != 0:
                raise RuntimeError(f"its signals could not be held ({os.strerror(ctypes.get_errno())})")
        return old.value


def execute(command):
    gdb.execute(command, to_string=True)


def register(name):
    return int(gdb.newest_frame().read_register(name))


def set_registers(values):
    execute("set var " + ", ".join(f"${name} = {value}" for name, value in values.items()))

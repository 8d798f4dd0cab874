"""Calls the C library in a paused process through lldb, which compiles a batch of calls as one expression."""

import contextlib
import fcntl
import itertools
import os
import re
import signal
import struct
import sys

import lldb

from lldb_on_linux import signals_held

IS_MAC = sys.platform == "darwin"
# Only there, since the program may have a `poll` of its own.
C_LIBRARY = re.compile(r"libsystem_(kernel|pthread)\.dylib|libc\.so.*")
ERRNO = "__error" if IS_MAC else "__errno_location"
# Apple silicon passes variadic arguments on the stack, so these have to be exact.
PROTOTYPES = {
    "poll": "int (*)(unsigned long, unsigned, int)",
    "ioctl": "int (*)(int, unsigned long, ...)",
    "fcntl": "int (*)(int, int, ...)",
    "dup2": "int (*)(int, int)",
    "pthread_sigmask": "int (*)(int, unsigned long, unsigned long)",
    ERRNO: "int *(*)(void)",
}
SETTINGS = [
    "symbols.enable-external-lookup false",
    "target.load-script-from-symbol-file false",
    "target.preload-symbols true",
    # It would search every symbol table for a JIT compiler, and set a breakpoint there.
    "plugin.jit-loader.gdb.enable off",
    "target.detach-on-error true",
]
# A call's result, and its arguments.
ROW = struct.Struct("qqqq")
# The largest sigset_t, which is glibc's.
MASK_BYTES = 128
# lldb needs the first to get the thread back. The others cannot be held, or are the thread's own faults.
UNHELD = {signal.SIGTRAP, signal.SIGSTOP, signal.SIGKILL, signal.SIGSEGV, signal.SIGBUS, signal.SIGILL}
HELD = [number for number in signal.valid_signals() if number not in UNHELD]
HELD_MASK = sum(1 << (number - 1) for number in HELD)
# Only a storm of signals interrupts the first call so often.
MOST_INTERRUPTIONS = 50


class Debugger:
    def __init__(self, job):
        self._pid = job["pid"]
        self._descriptor_count = sum(len(pty["descriptors"]) for pty in job["ptys"])
        self._intercepted = []
        self._debugger = lldb.SBDebugger.Create(False)
        self._debugger.SetAsync(False)
        for setting in SETTINGS:
            self._debugger.HandleCommand(f"settings set {setting}")
        # Reading symbols takes seconds, so it is done while the process still runs.
        self._target = self._debugger.CreateTarget(job["executable"] or "")

    def attach(self):
        error = lldb.SBError()
        self._process = self._target.AttachToProcessWithID(self._debugger.GetListener(), self._pid, error)
        require(error)
        # No handler may run while the other threads stand still, so a signal is noted and sent again later.
        # It has then lost its sender.
        signals = self._process.GetUnixSignals()
        for number in HELD:
            signals.SetShouldStop(number, True)
            signals.SetShouldSuppress(number, True)

    def detach(self):
        require(self._process.Detach())
        for number in self._intercepted:
            os.kill(self._pid, number)

    def read(self, address, size):
        error = lldb.SBError()
        data = self._process.ReadMemory(address, size, error)
        require(error)
        return data

    def write(self, address, data):
        error = lldb.SBError()
        self._process.WriteMemory(address, data, error)
        require(error)

    def registers_of_threads(self, names):
        frames = [thread.GetFrameAtIndex(0) for thread in self._process]
        return [[frame.FindRegister(name).GetValueAsUnsigned() for name in names] for frame in frames]

    def stubs_of_threads(self):
        """The function that each thread is in, with its first arguments."""
        names = [thread.GetFrameAtIndex(0).GetSymbol().GetName() or "" for thread in self._process]
        is_arm = self._target.GetTriple().startswith("arm64")
        # Intel's stubs move the fourth argument out of the way of the instruction.
        registers = ["x0", "x1", "x2", "x3"] if is_arm else ["rdi", "rsi", "rdx", "r10"]
        return zip(names, self.registers_of_threads(registers))

    @contextlib.contextmanager
    def borrowed_thread(self, scratch_bytes):
        """Lends the main thread, with memory to use, and gives it back as it was."""
        self._functions = {name: f"(({kind}) {self._address_of(name)})" for name, kind in PROTOTYPES.items()}
        with contextlib.ExitStack() as undo:
            if not IS_MAC:
                undo.enter_context(signals_held(self, self._process, HELD_MASK, self._intercepted))
            # A batch has at most two calls for each descriptor.
            self._table = self._allocate(undo, 2 * ROW.size * self._descriptor_count)
            scratch = self._allocate(undo, scratch_bytes)
            held, old = self._allocate(undo, MASK_BYTES), self._allocate(undo, MASK_BYTES)
            self.write(held, HELD_MASK.to_bytes(MASK_BYTES, "little"))
            self.call([("pthread_sigmask", signal.SIG_BLOCK, 0, old)])
            undo.callback(self.call, [("pthread_sigmask", signal.SIG_SETMASK, old, 0)])
            self.call([("pthread_sigmask", signal.SIG_BLOCK, held, 0)])
            yield scratch

    def call(self, calls):
        """Gives each result, or -errno. A signal may interrupt the batch, so each must be safe to repeat."""
        rows = [ROW.pack(0, *(arguments + [0])[:3]) for _, *arguments in calls]
        self.write(self._table, b"".join(rows))
        # Loops over a table, since hundreds of statements take seconds to compile.
        code = [
            f"long (*row)[4] = (long (*)[4]) {self._table};",
            f"int *error = {self._functions[ERRNO]}(), saved = *error;",
        ]
        for name, alike in itertools.groupby(calls, key=lambda call: call[0]):
            alike = list(alike)
            arguments = ", ".join(f"(*row)[{slot}]" for slot in range(1, len(alike[0])))
            call = f"int result = {self._functions[name]}({arguments});"
            note = "(*row)[0] = result < 0 ? -*error : result; *error = saved;"
            code.append(f"for (int left = {len(alike)}; left > 0; left--, row++) {{ {call} {note} }}")
        self._evaluate("\n".join(code) + " 0")
        return [result for result, *_ in ROW.iter_unpack(self.read(self._table, ROW.size * len(calls)))]

    def point(self, moves):
        """Makes each number a duplicate of its keeper. Returns those for which that worked."""
        if not moves:
            return set()
        numbers = {keeper for keeper, _ in moves} | {fd for _, fd in moves}
        # macOS has no dup3. No other thread can start a program between the two calls.
        marks = [("fcntl", fd, fcntl.F_SETFD, fcntl.FD_CLOEXEC) for fd in numbers]
        results = self.call([("dup2", keeper, fd) for keeper, fd in moves] + marks)
        return {fd for (_, fd), result in zip(moves, results) if result == fd}

    def _evaluate(self, code):
        options = lldb.SBExpressionOptions()
        options.SetLanguage(lldb.eLanguageTypeC)
        options.SetTryAllThreads(False)
        options.SetStopOthers(True)
        options.SetTimeoutInMicroSeconds(0)
        options.SetIgnoreBreakpoints(True)
        options.SetUnwindOnError(True)
        options.SetTrapExceptions(False)
        for _ in range(MOST_INTERRUPTIONS):
            frame = self._process.GetThreadAtIndex(0).GetFrameAtIndex(0)
            error = frame.EvaluateExpression(code, options).GetError()
            interruption = re.search(r"signal (SIG\w+)", error.GetCString() or "")
            number = interruption and self._process.GetUnixSignals().GetSignalNumberFromName(interruption[1])
            if number not in HELD:
                break
            self._intercepted.append(number)
        require(error)

    def _address_of(self, name):
        libraries = [each for each in self._target.modules if C_LIBRARY.fullmatch(each.file.basename)]
        for library in libraries:
            symbol = library.FindSymbol(name, lldb.eSymbolTypeCode)
            if symbol.IsValid():
                return symbol.GetStartAddress().GetLoadAddress(self._target)
        raise RuntimeError(f"its C library has no {name}")

    def _allocate(self, undo, size):
        error = lldb.SBError()
        permissions = lldb.ePermissionsReadable | lldb.ePermissionsWritable
        address = self._process.AllocateMemory(size, permissions, error)
        require(error)
        undo.callback(self._process.DeallocateMemory, address)
        return address


def require(error):
    if error.Fail():
        raise RuntimeError(error.GetCString().strip())

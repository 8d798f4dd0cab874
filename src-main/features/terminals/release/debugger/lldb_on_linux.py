"""Holds a thread's signals before lldb does anything else with it, on Linux.

There lldb allocates memory by stepping the thread through mmap. It swallows a signal that interrupts the
step, and takes whatever is in the register for the address. On macOS it allocates from outside.
"""

import contextlib
import signal
import struct

import lldb

from linux_calls import find_instruction, registers_for

MASK = struct.Struct("Q")
# Past the 128 bytes that a function may use below its stack pointer.
BELOW_STACK_BYTES = 256
# Real-time signals queue up during the seconds that lldb takes to attach, and each interrupts one step.
MOST_INTERRUPTIONS = 100_000


@contextlib.contextmanager
def signals_held(debugger, process, mask, intercepted):
    """Adds to `intercepted` the signals that were taken from the thread before it could hold them."""
    thread = process.GetThreadAtIndex(0)
    instruction = find_instruction(process.GetProcessID())

    def send(packet):
        """lldb's own step is too slow for a queue of signals, and it cannot restore an interrupted call."""
        result = lldb.SBCommandReturnObject()
        interpreter = process.GetTarget().GetDebugger().GetCommandInterpreter()
        interpreter.HandleCommand(f"process plugin packet send '{packet}'", result)
        response = (result.GetOutput() or "").partition("response: ")[2].strip()
        if not response or response.startswith("E"):
            raise RuntimeError(f"lldb's server refused {packet}")
        return response

    def step():
        for _ in range(MOST_INTERRUPTIONS):
            stop = send(f"vCont;s:{thread.GetThreadID():x}")
            if not stop.startswith("T"):
                raise RuntimeError("it has exited")
            number = int(stop[1:3], 16)
            if number == signal.SIGTRAP:
                return
            intercepted.append(number)
        raise RuntimeError("it gets signals faster than lldb can hold them")

    def set_registers(values):
        for name, value in values.items():
            if not thread.GetFrameAtIndex(0).FindRegister(name).SetValueFromCString(str(value)):
                raise RuntimeError(f"its register {name} could not be set")

    def change_mask(how, bits):
        frame = thread.GetFrameAtIndex(0)
        new = frame.GetSP() - BELOW_STACK_BYTES
        old = new + MASK.size
        values = registers_for(instruction, "rt_sigprocmask", [how, new, old, MASK.size])
        where = f"thread:{thread.GetThreadID():x};"
        with contextlib.ExitStack() as undo:
            undo.callback(debugger.write, new, debugger.read(new, 2 * MASK.size))
            before = {name: frame.FindRegister(name).GetValueAsUnsigned() for name in values}
            undo.callback(send, f"QRestoreRegisterState:{send(f'QSaveRegisterState;{where}')};{where}")
            # For lldb's own copy of them.
            undo.callback(set_registers, before)
            debugger.write(new, MASK.pack(bits))
            set_registers(values)
            step()
            # Not through lldb, whose cache knows nothing of that step.
            with open(f"/proc/{process.GetProcessID()}/mem", "rb", buffering=0) as memory:
                memory.seek(old)
                return MASK.unpack(memory.read(MASK.size))[0]

    send("QPassSignals:")
    original = change_mask(signal.SIG_BLOCK, mask)
    try:
        yield
    finally:
        change_mask(signal.SIG_SETMASK, original)

"""How a paused thread makes a system call on Linux: by one step over an instruction of its own."""

import collections
import contextlib
import os
import platform

Abi = collections.namedtuple(
    "Abi", "instruction alignment number arguments result clobbered clears_vectors calls"
)
ABIS = {
    "x86_64": Abi(
        instruction=b"\x0f\x05",
        alignment=1,
        number="rax",
        arguments=["rdi", "rsi", "rdx", "r10", "r8", "r9"],
        result="rax",
        # orig_rax is how the kernel knows which interrupted call to resume.
        clobbered=["rcx", "r11", "eflags", "orig_rax"],
        clears_vectors=False,
        calls=dict(mmap=9, munmap=11, rt_sigprocmask=14, ioctl=16, fcntl=72, ppoll=271, dup3=292),
    ),
    "aarch64": Abi(
        instruction=b"\x01\x00\x00\xd4",
        alignment=4,
        number="x8",
        arguments=["x0", "x1", "x2", "x3", "x4", "x5"],
        result="x0",
        clobbered=[],
        # Any system call wipes the SVE registers, and leaves SME's streaming mode.
        clears_vectors=True,
        calls=dict(mmap=222, munmap=215, rt_sigprocmask=135, ioctl=29, fcntl=25, ppoll=73, dup3=24),
    ),
}
# Honk offers a debugger only for a process that is built for its own processor.
ABI = ABIS.get(platform.machine())
# A static binary has tens of megabytes of code, which need not all be read.
PIECE_BYTES = 1 << 16


def find_instruction(pid):
    """The address of a system call instruction. The process need not be paused for this."""
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for start, end in spans_of_code(pid):
            for address in range(start, end, PIECE_BYTES):
                # The process may have unloaded this library since its maps were read.
                with contextlib.suppress(OSError):
                    piece = os.pread(memory.fileno(), min(PIECE_BYTES, end - address), address)
                    offset = offset_of_instruction(piece)
                    if offset is not None:
                        return address + offset
    raise RuntimeError("it has no code through which to make a system call")


def spans_of_code(pid):
    """Smallest first, which is the kernel's own vDSO. Code that a JIT compiler may rewrite is left out."""
    spans = []
    with open(f"/proc/{pid}/maps", encoding="latin-1") as maps:
        for line in maps:
            addresses, permissions, *_ = line.split()
            has_a_source = " /" in line or "[vdso]" in line
            if permissions == "r-xp" and has_a_source:
                spans.append([int(each, 16) for each in addresses.split("-")])
    return sorted(spans, key=lambda span: span[1] - span[0])


def offset_of_instruction(code):
    offset = code.find(ABI.instruction)
    while offset >= 0 and offset % ABI.alignment:
        offset = code.find(ABI.instruction, offset + 1)
    return offset if offset >= 0 else None


def is_at_a_call(pc, read):
    """A pause leaves a thread that was in a call just after the instruction, or on it to try again."""
    size = len(ABI.instruction)
    return read(pc, size) == ABI.instruction or read(pc - size, size) == ABI.instruction


def registers_for(instruction, name, arguments):
    return {"pc": instruction, ABI.number: ABI.calls[name], **dict(zip(ABI.arguments, arguments))}

"""How a paused thread makes a system call on Linux: by one step over an instruction of its own libraries."""

import collections
import platform

Abi = collections.namedtuple("Abi", "instruction alignment number arguments result clobbered calls")
ABIS = {
    "x86_64": Abi(
        instruction=b"\x0f\x05",
        alignment=1,
        number="rax",
        arguments=["rdi", "rsi", "rdx", "r10", "r8", "r9"],
        result="rax",
        # orig_rax is how the kernel knows which interrupted call to resume.
        clobbered=["rcx", "r11", "eflags", "orig_rax"],
        calls=dict(mmap=9, munmap=11, rt_sigprocmask=14, ioctl=16, fcntl=72, ppoll=271, dup3=292),
    ),
    "aarch64": Abi(
        instruction=b"\x01\x00\x00\xd4",
        alignment=4,
        number="x8",
        arguments=["x0", "x1", "x2", "x3", "x4", "x5"],
        result="x0",
        clobbered=[],
        calls=dict(mmap=222, munmap=215, rt_sigprocmask=135, ioctl=29, fcntl=25, ppoll=73, dup3=24),
    ),
}
# Honk offers a debugger only for a process that is built for its own processor.
ABI = ABIS.get(platform.machine())


def find_instruction(pid, read):
    with open(f"/proc/{pid}/maps", encoding="latin-1") as maps:
        libraries = [line.split()[0] for line in maps if " r-xp " in line and ".so" in line]
    spans = [[int(end, 16) for end in span.split("-")] for span in libraries]
    # The loader is among the smallest, and makes system calls.
    for start, end in sorted(spans, key=lambda span: span[1] - span[0]):
        offset = read(start, end - start).find(ABI.instruction)
        if offset >= 0 and offset % ABI.alignment == 0:
            return start + offset
    raise RuntimeError("it has no shared library through which to make a system call")


def registers_for(instruction, name, arguments):
    return {"pc": instruction, ABI.number: ABI.calls[name], **dict(zip(ABI.arguments, arguments))}

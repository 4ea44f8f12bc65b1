"""Registers, stack frames and carry chains on x86-64, in Intel syntax and the System V convention."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

CALLEE_SAVED = ("rbx", "rbp", "r12", "r13", "r14", "r15")
# In order of preference. rdx is left out: mulx takes one factor from it.
REGISTERS = ("rax", "r8", "r9", "r10", "r11", "rcx", "rsi", "rdi", *CALLEE_SAVED)


@dataclass(frozen=True)
class Memory:
    """An array of limbs."""

    base: str
    start: int = 0

    def __getitem__(self, limb: int) -> str:
        return f"qword ptr [{self.base} + {8 * (self.start + limb)}]"

    def __add__(self, limbs: int) -> Memory:
        return Memory(self.base, self.start + limbs)

    def limbs(self, count: int) -> list[str]:
        return [self[i] for i in range(count)]


def constant(label: str) -> Memory:
    return Memory(f"rip + .L{label}")


class Emitter:
    """The body of one function. It saves the registers and reserves the stack that the body turns out to use."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._busy: set[str] = set()
        self._used: set[str] = set()
        self._frame_limbs = 0

    def __call__(self, instruction: str, *operands: str | int) -> None:
        self._lines.append(f"{instruction} {', '.join(map(str, operands))}")

    def comment(self, text: str) -> None:
        self._lines.append(f"/* {text} */")

    def arguments(self, count: int, uses_mulx: bool = False) -> list[Memory]:
        """The pointers that the function receives. With mulx, the third moves to rcx, and a fourth to rdx."""
        registers = ["rdi", "rsi", "rdx", "rcx"][:count]
        if uses_mulx and count >= 3:
            self("mov" if count == 3 else "xchg", "rcx", "rdx")
            registers[2:] = ["rcx", "rdx"][: count - 2]
        self._busy.update(registers)
        return [Memory(register) for register in registers]

    def take(self) -> str:
        register = next((r for r in REGISTERS if r not in self._busy), None)
        if register is None:
            raise ValueError("p is too large: the x86-64 kernel has registers for 10 limbs")
        self._busy.add(register)
        self._used.add(register)
        return register

    def release(self, *registers: str) -> None:
        self._busy.difference_update(registers)

    def stack(self, limbs: int) -> Memory:
        self._frame_limbs += limbs
        return Memory("rsp", self._frame_limbs - limbs)

    def park(self, pointer: Memory) -> str:
        """Frees a pointer's register, and returns the stack slot that now holds it."""
        slot = self.stack(1)[0]
        self("mov", slot, pointer.base)
        self.release(pointer.base)
        return slot

    def load(self, sources: Iterable[str]) -> list[str]:
        registers = []
        for source in sources:
            registers.append(self.take())
            self("mov", registers[-1], source)
        return registers

    def store(self, out: Memory, registers: Sequence[str]) -> None:
        for i, register in enumerate(registers):
            self("mov", out[i], register)

    def chain(self, operation: str, targets: Sequence[str], operands: Sequence[str]) -> None:
        """targets += operands, or -=, as one number. Missing operands are zero."""
        for i, target in enumerate(targets):
            self(carrying(operation, i), target, operands[i] if i < len(operands) else 0)

    def finish(self) -> list[str]:
        saved = [register for register in CALLEE_SAVED if register in self._used]
        enter, leave = [], ["ret"]
        for register in saved:
            enter += [f"push {register}", ".cfi_adjust_cfa_offset 8", f".cfi_rel_offset {register}, 0"]
            leave = [f"pop {register}", ".cfi_adjust_cfa_offset -8", f".cfi_restore {register}", *leave]
        if size := 8 * self._frame_limbs:
            enter += [f"sub rsp, {size}", f".cfi_adjust_cfa_offset {size}"]
            leave = [f"add rsp, {size}", f".cfi_adjust_cfa_offset -{size}", *leave]
        return enter + self._lines + leave


def carrying(operation: str, limb: int) -> str:
    """The instruction for this limb of a long "add" or "sub"."""
    return operation if limb == 0 else {"add": "adc", "sub": "sbb"}[operation]

"""Montgomery arithmetic for one modulus on AArch64.

Registers have fixed roles: x0 to x3 are the arguments, then come two scratch registers, one operand, and a window of
one more limb. That takes every register at 10 limbs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from .assembly import Routine, source_file
from .layout import ScalarLayout, words

OUT, A, B, FACTOR = "x0", "x1", "x2", "x3"
SCRATCH, CONSTANTS = "x4", "x5"
POOL = [f"x{i}" for i in (*range(6, 18), *range(19, 29))]  # x18 belongs to the platform.
CALLEE_SAVED = POOL[12:]
# Unless every object is marked for BTI, the linker turns it off for all. No routine spills its return address, so the
# mark covers PAC too.
PREAMBLE = [
    "#ifdef __ARM_FEATURE_BTI_DEFAULT",
    "#define LANDING_PAD hint 34 /* bti c */",
    '.section .note.gnu.property, "a"',
    ".p2align 3",
    ".long 4, 16, 5 /* the sizes of the name and of the property; NT_GNU_PROPERTY_TYPE_0 */",
    '.asciz "GNU"',
    ".long 0xc0000000, 4, 3, 0 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND; its size; BTI and PAC; padding */",
    "#else",
    "#define LANDING_PAD",
    "#endif",
]


def at(pointer: str, limb: int) -> str:
    return f"[{pointer}, #{8 * limb}]"


def carrying(operation: str, limb: int) -> str:
    return {"add": ("adds", "adcs"), "sub": ("subs", "sbcs")}[operation][limb > 0]


class Arithmetic:
    """Pieces of one routine. A list of registers is a number, lowest limb first."""

    def __init__(self, layout: ScalarLayout) -> None:
        self.layout, self.n = layout, layout.limbs
        if 2 * self.n + 1 > len(POOL):
            raise ValueError("p is too large: the AArch64 kernel has registers for 10 limbs")
        self.operand, self.window = POOL[: self.n], POOL[self.n : 2 * self.n + 1]
        self.lines: list[str] = []
        self.frame_limbs = 0

    def emit(self, instruction: str, *operands: str) -> None:
        self.lines.append(f"{instruction} {', '.join(operands)}")

    def move(self, instruction: str, registers: Sequence[str], pointer: str, start: int = 0) -> None:
        """Loads ("ld") or stores ("st"), two limbs at a time."""
        for i in range(0, len(registers), 2):
            pair = registers[i : i + 2]
            self.emit(instruction + ("p" if len(pair) == 2 else "r"), *pair, at(pointer, start + i))

    def chain(self, operation: str, out: Sequence[str], a: Sequence[str], b: Sequence[str]) -> None:
        for i, (target, left) in enumerate(zip(out, a, strict=True)):
            self.emit(carrying(operation, i), target, left, b[i] if i < len(b) else "xzr")

    def load_modulus(self) -> None:
        self.emit("adrp", CONSTANTS, ".Lmodulus")
        self.emit("add", CONSTANTS, CONSTANTS, ":lo12:.Lmodulus")
        self.move("ld", self.operand, CONSTANTS)

    def store_below_p(self) -> None:
        """out = window mod p, for a window below 2p and with p as the operand."""
        self.chain("sub", [*self.operand, "xzr"], self.window, self.operand)
        for kept, reduced in zip(self.window, self.operand, strict=False):
            self.emit("csel", kept, kept, reduced, "cc")
        self.move("st", self.window[:-1], OUT)

    def load_window(self, pointer: str) -> None:
        self.move("ld", self.window[:-1], pointer)
        self.emit("mov", self.window[-1], "xzr")

    def row(self, operation: str = "add") -> None:
        """window += FACTOR * operand, or -=: one carry chain for the low halves, and one for the high halves."""
        for j, limb in enumerate(self.operand):
            self.emit("mul", SCRATCH, FACTOR, limb)
            self.emit(carrying(operation, j), self.window[j], self.window[j], SCRATCH)
        self.emit(carrying(operation, 1), self.window[-1], self.window[-1], "xzr")
        for j, limb in enumerate(self.operand):
            self.emit("umulh", SCRATCH, FACTOR, limb)
            self.emit(carrying(operation, j), self.window[j + 1], self.window[j + 1], SCRATCH)

    def shift_window(self) -> None:
        self.window = [*self.window[1:], self.window[0]]
        self.emit("mov", self.window[-1], "xzr")

    def product(self, out: str, a: str, b: str) -> None:
        self.move("ld", self.operand, a)
        for register in self.window:
            self.emit("mov", register, "xzr")
        for i in range(self.n):
            self.emit("ldr", FACTOR, at(b, i))
            self.row()
            self.emit("str", self.window[0], at(out, i))
            self.shift_window()
        self.move("st", self.window[: self.layout.wide_limbs - self.n], out, self.n)

    def divide_by_radix(self, wide: str) -> None:
        """window = wide / R modulo p, as a signed number at most p above it."""
        self.load_modulus()
        self.load_window(wide)
        for _ in range(self.n):
            self.emit("ldr", SCRATCH, at(CONSTANTS, self.n))
            self.emit("mul", FACTOR, SCRATCH, self.window[0])
            self.row()
            self.shift_window()
        for i, register in enumerate(self.window):
            if self.n + i < self.layout.wide_limbs:
                self.emit("ldr", SCRATCH, at(wide, self.n + i))
            else:
                self.emit("asr", SCRATCH, SCRATCH, "#63")
            self.emit(carrying("add", i), register, register, SCRATCH)

    def fold(self) -> None:
        """Brings the signed window below 2p, with p as the operand. ScalarLayout explains the estimate."""
        for i, register in enumerate(self.window):
            self.emit("ldr", SCRATCH, at(CONSTANTS, self.n + 2 + i))
            self.emit(carrying("add", i), register, register, SCRATCH)
        limb, bit = divmod(self.layout.estimate_shift, 64)
        self.emit("extr", FACTOR, self.window[limb + 1], self.window[limb], f"#{bit}")
        self.emit("ldr", SCRATCH, at(CONSTANTS, self.n + 1))
        self.emit("umulh", FACTOR, FACTOR, SCRATCH)
        self.emit("lsr", FACTOR, FACTOR, f"#{self.layout.ESTIMATE_BITS - 1}")
        self.row("sub")

    def finish(self) -> list[str]:
        words_used = {word for line in self.lines for word in line.replace(",", " ").split()}
        saved = [register for register in CALLEE_SAVED if register in words_used]
        size = (self.frame_limbs + len(saved) + 1) // 2 * 16
        if not size:
            return [*self.lines, "ret"]
        enter, leave = [f"sub sp, sp, #{size}", f".cfi_def_cfa_offset {size}"], []
        for slot, register in enumerate(saved, self.frame_limbs):
            enter += [f"str {register}, {at('sp', slot)}", f".cfi_offset {register}, {8 * slot - size}"]
            leave += [f"ldr {register}, {at('sp', slot)}", f".cfi_restore {register}"]
        return [*enter, *self.lines, *leave, f"add sp, sp, #{size}", ".cfi_def_cfa_offset 0", "ret"]


def add(x: Arithmetic) -> None:
    x.load_window(A)
    x.move("ld", x.operand, B)
    x.chain("add", x.window, x.window, x.operand)
    x.load_modulus()
    x.store_below_p()


def sub(x: Arithmetic) -> None:
    x.load_window(A)
    x.move("ld", x.operand, B)
    x.chain("sub", x.window, x.window, x.operand)
    x.load_modulus()
    *difference, borrow = x.window
    for limb in x.operand:
        x.emit("and", limb, limb, borrow)
    x.chain("add", difference, difference, x.operand)
    x.move("st", difference, OUT)


def stream(x: Arithmetic, operation: str, limbs: int) -> None:
    for start in range(0, limbs, 2):
        size = min(2, limbs - start)
        left, right = POOL[:size], POOL[2 : 2 + size]
        x.move("ld", left, A, start)
        x.move("ld", right, B, start)
        for i in range(size):
            x.emit(carrying(operation, start + i), left[i], left[i], right[i])
        x.move("st", left, OUT, start)


def add_scaled(x: Arithmetic) -> None:
    x.load_window(A)
    x.move("ld", x.operand, B)
    x.row()
    x.load_modulus()
    x.fold()
    x.store_below_p()


def wide_add_scaled(x: Arithmetic) -> None:
    limb, low, high, carry = POOL[:4]
    x.emit("mov", carry, "xzr")
    for i in range(x.layout.wide_limbs):
        x.emit("ldr", limb, at(B, i))
        x.emit("mul", low, limb, FACTOR)
        x.emit("umulh", high, limb, FACTOR)
        x.emit("ldr", limb, at(A, i))
        x.chain("add", [low, high], [low, high], [carry])
        x.chain("add", [low, carry], [low, high], [limb])
        x.emit("str", low, at(OUT, i))


def reduce(x: Arithmetic) -> None:
    x.divide_by_radix(A)
    x.fold()
    x.store_below_p()


def mul(x: Arithmetic, b: str) -> None:
    x.frame_limbs = x.layout.wide_limbs
    x.product("sp", A, b)
    x.divide_by_radix("sp")
    x.store_below_p()


def routines(layout: ScalarLayout) -> Iterator[Routine]:
    bodies: list[tuple[str, str, int, Callable[[Arithmetic], None]]] = [
        ("Add", "a + b mod p", 2, add),
        ("Sub", "a - b mod p", 2, sub),
        ("Sum", "a + b", 2, partial(stream, operation="add", limbs=layout.limbs)),
        ("WideAdd", "a + b", 2, partial(stream, operation="add", limbs=layout.wide_limbs)),
        ("WideSub", "a - b", 2, partial(stream, operation="sub", limbs=layout.wide_limbs)),
        ("AddScaled", "a + factor b mod p", 2, add_scaled),
        ("WideAddScaled", "a + factor b", 2, wide_add_scaled),
        ("MulWide", "a b", 2, lambda x: x.product(OUT, A, B)),
        ("SquareWide", "a^2", 1, lambda x: x.product(OUT, A, A)),
        ("Reduce", "wide / R mod p", 1, reduce),
        ("Mul", "a b / R mod p", 2, partial(mul, b=B)),
        ("Square", "a^2 / R mod p", 1, partial(mul, b=A)),
    ]
    for name, formula, inputs, body in bodies:
        x = Arithmetic(layout)
        body(x)
        yield Routine(name, formula, inputs, x.finish(), takes_factor=name.endswith("Scaled"))


def generate(curve: str, layout: ScalarLayout) -> tuple[list[Routine], str]:
    constants = {  # The routines find the others by their distance from the first.
        "modulus": words(layout.p, layout.limbs),
        "negative_inverse": [layout.negative_inverse],
        "reciprocal": [layout.reciprocal],
        "fold_offset": words(layout.FOLD_LIMIT * layout.p, layout.limbs + 1),
    }
    made = list(routines(layout))
    return made, source_file(curve, PREAMBLE, made, constants)

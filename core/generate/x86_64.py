"""Montgomery arithmetic for one modulus on x86-64, with mulx and the two carry chains of adcx and adox."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from .assembly import Routine, source_file
from .layout import ScalarLayout, words
from .x86_64_emitter import Emitter, Memory, carrying, constant

MODULUS, ZERO = constant("modulus"), constant("zero")
MOST_FUSED_LIMBS = 6  # Above this, a fused Fp2 routine gains less than it costs in instruction cache.
# Unless every object is marked for CET, as cet.h does when the compiler has it on, the linker turns it off for all.
PREAMBLE = ["#include <cet.h>", "#define LANDING_PAD _CET_ENDBR", ".intel_syntax noprefix"]


class Arithmetic:
    """Pieces of routines. A list of registers is a number, lowest limb first, which a piece may take over and free."""

    def __init__(self, layout: ScalarLayout) -> None:
        self.layout, self.n, self.emit = layout, layout.limbs, Emitter()

    def stream(self, operation: str, out: Memory, a: Memory, b: Memory, limbs: int) -> None:
        """out = a + b or a - b, without reduction."""
        limb = self.emit.take()
        for i in range(limbs):
            self.emit("mov", limb, a[i])
            self.emit(carrying(operation, i), limb, b[i])
            self.emit("mov", out[i], limb)
        self.emit.release(limb)

    def stream_three(self, signs: str, out: Memory, a: Memory, b: Memory, c: Memory, limbs: int) -> None:
        """out = a + b + c, a + b - c or a - b - c in one pass. -x is ~x + 1, and `not` leaves the flags alone."""
        limb = self.emit.take()
        self.emit("xor", limb, limb)
        if "-" in signs:
            self.emit("stc")
        for i in range(limbs):
            self.emit("mov", limb, c[i])
            if signs == "+-":
                self.emit("not", limb)
            self.emit("adox", limb, b[i])
            if signs == "--":
                self.emit("not", limb)
            self.emit("adcx", limb, a[i])
            self.emit("mov", out[i], limb)
        self.emit.release(limb)

    def store_below_p(self, out: Memory, number: list[str]) -> None:
        """out = number mod p, for a number below 2p."""
        low = number[: self.n]
        self.emit.store(out, low)
        self.emit.chain("sub", number, MODULUS.limbs(self.n))
        for i, register in enumerate(low):
            self.emit("cmovc", register, out[i])
        self.emit.store(out, low)
        self.emit.release(*number)

    def add(self, out: Memory, a: Memory, b: Memory) -> None:
        total = self.emit.load(a.limbs(self.n) + ([] if self.layout.has_spare_bit else ["0"]))
        self.emit.chain("add", total, b.limbs(self.n))
        self.store_below_p(out, total)

    def sub(self, out: Memory, a: Memory, b: Memory) -> None:
        difference = self.emit.load(a.limbs(self.n))
        self.emit.chain("sub", difference, b.limbs(self.n))
        self.emit.store(out, difference)
        self.emit.comment("adding p carries exactly when the difference was negative")
        if not self.layout.has_spare_bit:
            difference += self.emit.load(["0"])
            self.emit("sbb", difference[-1], 0)
        self.emit.chain("add", difference, MODULUS.limbs(self.n))
        for i, register in enumerate(difference[: self.n]):
            self.emit("cmovnc", register, out[i])
        self.emit.store(out, difference[: self.n])
        self.emit.release(*difference)

    def first_row(self, factor: Sequence[str], lowest_to: str | None = None) -> list[str]:
        """rdx * factor. With `lowest_to`, its lowest limb goes to that memory instead of the result."""
        low, row = self.emit.take(), [self.emit.take(), self.emit.take()]
        self.emit("mulx", row[1], row[0], factor[0])
        if lowest_to:
            self.emit("mov", lowest_to, row[0])
            self.emit.release(row.pop(0))
        for j, limb in enumerate(factor[1:]):
            row.append(self.emit.take())
            self.emit("mulx", row[-1], low, limb)
            self.emit(carrying("add", j), row[-2], low)
        if len(factor) > 1:
            self.emit("adc", row[-1], 0)
        self.emit.release(low)
        return row

    def row(self, window: list[str], factor: Sequence[str], shift: bool = False, lowest_to: str | None = None) -> None:
        """window += rdx * factor, which must fit one limb more than the factor has.

        With `shift`, the lowest limb leaves the window as soon as it is final, which frees its register for the top.
        """
        low, high = self.emit.take(), self.emit.take()
        self.emit("xor", low, low)
        for j, limb in enumerate(factor):
            grows = j + 1 == len(window)
            if grows:
                window.append(self.emit.take())
            self.emit("mulx", window[-1] if grows else high, low, limb)
            self.emit("adox", window[j], low)
            self.emit("adcx", window[j + 1], ZERO[0] if grows else high)
            if j == 0 and shift:
                if lowest_to:
                    self.emit("mov", lowest_to, window[0])
                self.emit.release(window[0])
        self.emit("adox", window[-1], ZERO[0])
        self.emit.release(low, high)
        if shift:
            window.pop(0)

    def montgomery_step(self, window: list[str]) -> None:
        """window = (window + q p) / 2^64, for the q that makes the division exact."""
        self.emit("mov", "rdx", window[0])
        self.emit("imul", "rdx", constant("negative_inverse")[0])
        self.row(window, MODULUS.limbs(self.n), shift=True)

    def products(self, terms: Sequence[tuple[Memory, Memory | str]], wide_out: Memory | None = None) -> list[str]:
        """The sum of a * b over the terms, whose a must sum to less than R. A b may be a parked pointer.

        The sum goes to `wide_out`. Without one it is divided by R modulo p on the way, the a must sum to less than
        R - p, and the result is left in registers.
        """
        window: list[str] = []
        for i in range(self.n):
            for index, (a, b) in enumerate(terms):
                if isinstance(b, str):
                    self.emit("mov", "rdx", b)
                self.emit("mov", "rdx", (Memory("rdx") if isinstance(b, str) else b)[i])
                lowest_to = wide_out[i] if wide_out and index + 1 == len(terms) else None
                if window:
                    self.row(window, a.limbs(self.n), shift=lowest_to is not None, lowest_to=lowest_to)
                else:
                    window = self.first_row(a.limbs(self.n), lowest_to)
            if not wide_out:
                self.montgomery_step(window)
        if wide_out:
            self.emit.store(wide_out + self.n, window)
            self.emit.release(*window)
            self.clear_extra_limb(wide_out)
        return window

    def clear_extra_limb(self, wide: Memory) -> None:
        if self.layout.wide_limbs > 2 * self.n:
            self.emit("mov", wide[2 * self.n], 0)

    def square(self, out: Memory, a: Memory) -> None:
        self.emit.comment("each product a[i] a[j] with i < j, once")
        self.emit("mov", "rdx", a[0])
        window = self.first_row(a.limbs(self.n)[1:], out[1])
        for i in range(1, self.n - 1):
            self.emit("mov", out[2 * i], window[0])
            self.emit.release(window.pop(0))
            self.emit("mov", "rdx", a[i])
            self.row(window, a.limbs(self.n)[i + 1 :], shift=True, lowest_to=out[2 * i + 1])
        self.emit("mov", out[2 * self.n - 2], window[0])
        self.emit.release(*window)
        self.emit.comment("doubled on one carry chain, while the other adds the squares")
        halves, limb = (self.emit.take(), self.emit.take()), self.emit.take()
        self.emit("xor", limb, limb)
        for i in range(2 * self.n):
            if i % 2 == 0:
                self.emit("mov", "rdx", a[i // 2])
                self.emit("mulx", halves[1], halves[0], "rdx")
            if i > 0:
                self.emit("mov", limb, out[i] if i < 2 * self.n - 1 else 0)
                self.emit("adcx", limb, limb)
                self.emit("adox", halves[i % 2], limb)
            self.emit("mov", out[i], halves[i % 2])
        self.emit.release(limb, *halves)
        self.clear_extra_limb(out)

    def low_half_in_steps(self, wide: Memory) -> list[str]:
        """The low half of a wide, divided by R modulo p. At most p."""
        number = self.emit.load(wide.limbs(self.n))
        for _ in range(self.n):
            self.montgomery_step(number)
        return number

    def low_half_at_once(self, wide: Memory) -> list[str]:
        """The same, but up to n p. Each limb has its own power of 2^-64, so that no row waits for the one before."""
        powers = [(constant("limb_inverses") + i * self.n).limbs(self.n) for i in range(self.n - 1)]
        self.emit("mov", "rdx", wide[0])
        number = self.first_row(powers[0])
        for i in range(1, self.n - 1):
            self.emit("mov", "rdx", wide[i])
            self.row(number, powers[i])
        self.emit.chain("add", number, [wide[self.n - 1]])
        self.montgomery_step(number)
        return number

    def divide_by_radix(self, wide: Memory, below_2p: bool = False) -> list[str]:
        """A signed number of one more limb that is wide / R modulo p. With `below_2p`, the wide is in [0, p R)."""
        at_once = not below_2p and self.n <= self.layout.max_operand
        number = self.low_half_at_once(wide) if at_once else self.low_half_in_steps(wide)
        if not (below_2p and self.layout.has_spare_bit):
            number += self.emit.load([wide[self.layout.wide_limbs - 1]])
            if self.layout.wide_limbs == 2 * self.n:
                self.emit("sar", number[-1], 63)
        self.emit.chain("add", number, (wide + self.n).limbs(self.n))
        return number

    def fold(self, number: list[str], signed: bool = True) -> list[str]:
        """Brings a number of one more limb below 2p. ScalarLayout explains the estimate."""
        if signed:
            self.emit.chain("add", number, constant("fold_offset").limbs(self.n + 1))
        limb, bit = divmod(self.layout.estimate_shift, 64)
        self.emit("mov", "rdx", number[limb])
        self.emit("shr", "rdx", bit)
        low = self.emit.take()
        if bit:
            self.emit("mov", low, number[limb + 1])
            self.emit("shl", low, 64 - bit)
            self.emit("or", "rdx", low)
        self.emit("mulx", "rdx", low, constant("reciprocal")[0])
        self.emit("shr", "rdx", self.layout.ESTIMATE_BITS - 1)
        if self.layout.has_spare_bit:
            self.emit.release(number.pop())
        high = self.emit.take()
        self.emit("xor", low, low)
        for j, register in enumerate(number):
            self.emit("mulx", high, low, constant("minus_modulus")[j])
            self.emit("adox", register, low)
            if j + 1 < len(number):
                self.emit("adcx", number[j + 1], high)
        self.emit.release(low, high)
        return number

    def output(self, out: Memory) -> Callable[[list[str]], None]:
        """A function that stores a number below 2p as the result. Until then a large p gets the pointer's register."""
        if self.n < 10:
            return partial(self.store_below_p, out)
        slot = self.emit.park(out)
        return lambda number: self.store_below_p(Memory(self.emit.load([slot])[0]), number)


def coefficientwise(x: Arithmetic, piece: Callable[..., None], inputs: int, count: int, stride: int) -> None:
    pointers = x.emit.arguments(inputs + 1)
    for i in range(count):
        piece(x, *(pointer + i * stride for pointer in pointers))


def add_scaled(x: Arithmetic) -> None:
    out, a, b, _ = x.emit.arguments(4, uses_mulx=True)
    finish = x.output(out)
    number = x.emit.load(a.limbs(x.n))
    x.emit.release(a.base)
    x.row(number, b.limbs(x.n))
    finish(x.fold(number, signed=False))


def wide_add_scaled(x: Arithmetic) -> None:
    out, a, b, _ = x.emit.arguments(4, uses_mulx=True)
    low, high, previous = x.emit.take(), x.emit.take(), x.emit.take()
    x.emit("xor", previous, previous)
    for i in range(x.layout.wide_limbs):
        x.emit("mulx", high, low, b[i])
        x.emit("adcx", low, previous)
        x.emit("adox", low, a[i])
        x.emit("mov", out[i], low)
        high, previous = previous, high


def mul_wide(x: Arithmetic) -> None:
    out, a, b = x.emit.arguments(3, uses_mulx=True)
    x.products([(a, b if x.n < 10 else x.emit.park(b))], out)


def square_wide(x: Arithmetic) -> None:
    x.square(*x.emit.arguments(2))


def reduce(x: Arithmetic) -> None:
    out, wide = x.emit.arguments(2)
    x.output(out)(x.fold(x.divide_by_radix(wide)))


def reduce_tripled(x: Arithmetic, operation: str) -> None:
    """3 s + 2 a = 2 (s + a) + s, and likewise with a minus."""
    out, wide, a = x.emit.arguments(3, uses_mulx=True)
    finish, parked, copy = x.output(out), x.emit.park(a), x.emit.stack(x.n + 1)
    number = x.divide_by_radix(wide)
    x.emit.store(copy, number)
    x.emit("mov", "rdx", parked)
    x.emit.chain(operation, number, Memory("rdx").limbs(x.n))
    x.emit.chain("add", number, number)
    x.emit.chain("add", number, copy.limbs(x.n + 1))
    finish(x.fold(number))


def mul(x: Arithmetic) -> None:
    out, a, b = x.emit.arguments(3, uses_mulx=True)
    finish, term = x.output(out), (a, b if x.n < 10 else x.emit.park(b))
    if x.layout.has_spare_bit:
        finish(x.products([term]))
    else:
        wide = x.emit.stack(x.layout.wide_limbs)
        x.products([term], wide)
        finish(x.divide_by_radix(wide, below_2p=True))


def square(x: Arithmetic) -> None:
    out, a = x.emit.arguments(2)
    finish, wide = x.output(out), x.emit.stack(x.layout.wide_limbs)
    x.square(wide, a)
    finish(x.divide_by_radix(wide, below_2p=True))


def fp2_mul_wide(x: Arithmetic) -> None:
    out, a, b = x.emit.arguments(3, uses_mulx=True)
    n, size = x.n, x.layout.wide_limbs
    a_sum, b_sum, high = x.emit.stack(n), x.emit.stack(n), x.emit.stack(size)
    x.stream("add", a_sum, a, a + n, n)
    x.stream("add", b_sum, b, b + n, n)
    x.products([(a, b)], out)
    x.products([(a + n, b + n)], high)
    x.products([(a_sum, b_sum)], out + size)
    x.stream_three("--", out + size, out + size, out, high, 2 * n)
    x.stream("sub", out, out, high, size)


def fp2_mul(x: Arithmetic) -> None:
    out, a, b = x.emit.arguments(3, uses_mulx=True)
    negated = x.emit.stack(x.n)
    x.stream("sub", negated, MODULUS, a + x.n, x.n)
    x.store_below_p(out, x.products([(a, b), (negated, b + x.n)]))
    x.store_below_p(out + x.n, x.products([(a, b + x.n), (a + x.n, b)]))


def fp2_square(x: Arithmetic, wide: bool) -> None:
    """(a0 + a1)(a0 - a1 + p) and (2 a0) a1."""
    out, a = x.emit.arguments(2)
    n = x.n
    total, difference, double = x.emit.stack(n), x.emit.stack(n), x.emit.stack(n)
    x.stream("add", total, a, a + n, n)
    x.stream_three("+-", difference, a, MODULUS, a + n, n)
    x.stream("add", double, a, a, n)
    for i, term in enumerate([(total, difference), (double, a + n)]):
        if wide:
            x.products([term], out + i * x.layout.wide_limbs)
        else:
            x.store_below_p(out + i * n, x.products([term]))


def routines(layout: ScalarLayout, beta: int) -> Iterator[Routine]:
    def routine(
        name: str, formula: str, inputs: int, body: Callable[[Arithmetic], None], factor: bool = False
    ) -> Routine:
        x = Arithmetic(layout)
        body(x)
        return Routine(name, formula, inputs, x.emit.finish(), factor)

    def stream(operation: str, limbs: int) -> Callable[..., None]:
        return lambda x, out, a, b: x.stream(operation, out, a, b, limbs)

    def stream_three(signs: str) -> Callable[..., None]:
        return lambda x, out, a, b, c: x.stream_three(signs, out, a, b, c, wide)

    n, wide = layout.limbs, layout.wide_limbs
    linear: list[tuple[str, str, int, int, Callable[..., None]]] = [
        ("Add", "a + b mod p", 2, n, Arithmetic.add),
        ("Sub", "a - b mod p", 2, n, Arithmetic.sub),
        ("Sum", "a + b", 2, n, stream("add", n)),
        ("WideAdd", "a + b", 2, wide, stream("add", wide)),
        ("WideSub", "a - b", 2, wide, stream("sub", wide)),
        ("WideAddAdd", "a + b + c", 3, wide, stream_three("++")),
        ("WideAddSub", "a + b - c", 3, wide, stream_three("+-")),
        ("WideSubSub", "a - b - c", 3, wide, stream_three("--")),
    ]
    for name, formula, inputs, stride, piece in linear:
        body = partial(coefficientwise, piece=piece, inputs=inputs, stride=stride)
        yield routine(name, formula, inputs, partial(body, count=1))
        yield routine(f"{name}Two", f"{formula}, for two coefficients", inputs, partial(body, count=2))
    yield routine("AddScaled", "a + factor b mod p", 2, add_scaled, factor=True)
    yield routine("WideAddScaled", "a + factor b", 2, wide_add_scaled, factor=True)
    yield routine("MulWide", "a b", 2, mul_wide)
    yield routine("SquareWide", "a^2", 1, square_wide)
    yield routine("Reduce", "wide / R mod p", 1, reduce)
    yield routine("ReduceTripledAdd", "3 wide / R + 2 a mod p", 2, partial(reduce_tripled, operation="add"))
    yield routine("ReduceTripledSub", "3 wide / R - 2 a mod p", 2, partial(reduce_tripled, operation="sub"))
    yield routine("Mul", "a b / R mod p", 2, mul)
    yield routine("Square", "a^2 / R mod p", 1, square)
    if beta == -1 and n <= MOST_FUSED_LIMBS and layout.max_operand >= 4:
        yield routine("Fp2MulWide", "a b in Fp[i]", 2, fp2_mul_wide)
        yield routine("Fp2SquareWide", "a^2 in Fp[i]", 1, partial(fp2_square, wide=True))
        yield routine("Fp2Mul", "a b / R mod p in Fp[i]", 2, fp2_mul)
        yield routine("Fp2Square", "a^2 / R mod p in Fp[i]", 1, partial(fp2_square, wide=False))


def generate(curve: str, layout: ScalarLayout, beta: int) -> tuple[list[Routine], str]:
    n = layout.limbs
    constants = {
        "modulus": words(layout.p, n),
        "negative_inverse": [layout.negative_inverse],
        "zero": [0],
        "limb_inverses": [w for i in range(1 - n, 0) for w in words(pow(2, 64 * i, layout.p), n)],
        "minus_modulus": words(-layout.p, n + 1),
        "fold_offset": words(layout.FOLD_LIMIT * layout.p, n + 1),
        "reciprocal": [layout.reciprocal],
    }
    made = list(routines(layout, beta))
    return made, source_file(curve, PREAMBLE, made, constants)

"""Random C functions that compute an entry and store it. They have no undefined behaviour.

Each is `void NAME(pte_t *p, unsigned int n)`. The bits of the entry come from `*p` and from
constants; `n` only steers, because a plain number's bits are not taken for flags.
"""

import random

FLAGS = ["PRESENT", "RW", "USER", "PWT", "PCD", "DIRTY", "PSE", "GLOBAL"]
VARIABLES = ["a", "b", "c", "s.x", "s.y", "t[0]", "t[1]", "(*q)"]
HELPERS = """\
#include <linux/mm.h>
struct pair { pgprotval_t x, y; };
static const pgprotval_t table[] = {0, _PAGE_RW | _PAGE_PCD, _PAGE_GLOBAL, _PAGE_PRESENT};
static pteval_t blend(pteval_t a, pteval_t b, pteval_t mask) { return (a & mask) | (b & ~mask); }
static pteval_t guard(pteval_t a) { if (a & _PAGE_PRESENT) return a; return a & ~_PAGE_GLOBAL; }
static void toggle(pgprotval_t *at, pteval_t bits) { *at ^= bits; }
static struct pair swapped(struct pair s) { return (struct pair){.y = s.x, .x = s.y}; }
static void spill(struct pair *s) { s->x |= s->y; s->y = 0; }
"""


class Generator:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.names = 0

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def constant(self) -> str:
        flags = self.dice.sample(FLAGS, self.dice.randint(1, 3))
        return self.dice.choice(["", "", "~"]) + f"({' | '.join('_PAGE_' + f for f in flags)})"

    def condition(self, depth: int = 1) -> str:
        one, other = self.dice.sample(VARIABLES, 2)
        small = self.dice.randrange(4)
        if depth and self.dice.random() < 0.25:
            return f"({self.condition(0)} {self.dice.choice(['&&', '||'])} {self.condition(0)})"
        return self.dice.choice([
            f"(n & {1 << small})", f"((n & 3) == {small})", f"(n > {small * 3})",
            f"({one} & {self.constant()})", f"(!({one} & {self.constant()}))",
            f"({one} == {other})", f"(({one} & 15) < ({other} & 15))",
            f"((signed char){one} < 0)"])

    def value(self, depth: int = 2) -> str:
        variable = self.dice.choice(VARIABLES)
        if depth == 0:
            return self.dice.choice([variable, variable, self.constant()])
        one, other = self.value(depth - 1), self.value(self.dice.randrange(depth))
        pick = self.dice.choice
        return pick([
            f"({one} & {other})", f"({one} | {other})", f"({one} ^ {other})", f"(~{one})",
            f"({one} & {self.constant()})", f"({one} | {self.constant()})",
            f"({variable} {pick('+-*')} {one})",
            f"({one} {pick(['<<', '>>'])} {self.dice.randint(1, 8)})",
            f"({one} {pick(['<<', '>>'])} ({variable} & 3))",
            f"((pteval_t)({pick(['u8', 'signed char', 'short'])}){one})",
            f"({self.condition()} ? {one} : {other})", f"guard({one})",
            f"blend({one}, {other}, {self.constant()})", f"table[{variable} & 3]"])

    def loop(self, depth: int) -> str:
        i, body = self.fresh("i"), self.block(depth)
        bound = self.dice.choice(["3", "40", "(n & 3)", "n"])
        leave = self.dice.choice(["break", "continue"])
        return (f"for (unsigned int {i} = 0; {i} < {bound}; {i}++) {{ {body} "
                f"if {self.condition()} {{ {leave}; }} {self.statement(0)} }}")

    def statement(self, depth: int) -> str:
        target = self.dice.choice(VARIABLES)
        kind = self.dice.randrange(10) if depth else 9
        if kind < 2:
            return f"if {self.condition()} {self.block(depth - 1)} else {self.block(depth - 1)}"
        if kind == 2:
            return self.loop(depth - 1)
        if kind == 3:
            return (f"switch ({self.dice.choice(['n', target])} & 3) {{ "
                    f"case 0: {self.block(depth - 1)} __attribute__((fallthrough)); "
                    f"case 2: {self.block(0)} break; default: {self.block(0)} }}")
        if kind == 4:
            label = self.fresh("skip")
            return f"if {self.condition()} {{ goto {label}; }} {self.block(depth - 1)} {label}:;"
        return self.dice.choice([
            f"{target} = {self.value()};", f"{target} |= {self.value(1)};",
            f"{target} &= {self.value(1)};", f"{target} ^= {self.value(1)};",
            f"toggle(&{target}, {self.value(1)});", f"q = &{self.dice.choice(VARIABLES[:-1])};",
            f"t[{target} & 1] = {self.value(1)};",
            self.dice.choice(["s = swapped(s);", "spill(&s);"])])

    def block(self, depth: int) -> str:
        return "{ " + " ".join(self.statement(depth) for _ in range(self.dice.randint(1, 2))) + " }"

    def function(self, name: str) -> str:
        """On one line, so that the line of its store tells which it is."""
        constant = self.constant
        body = " ".join(self.statement(2) for _ in range(self.dice.randint(2, 4)))
        return (f"void {name}(pte_t *p, unsigned int n) {{ "
                f"pgprotval_t a = pte_val(*p), b = {constant()}, c = a & {constant()}, *q = &b, "
                f"t[2] = {{{constant()}}}; struct pair s = {{{constant()}, {constant()}}}; "
                f"(void)n, (void)c, (void)q, (void)t, (void)s; {body} "
                f"set_pte(p, __pte({self.value(1)})); }}\n")

"""Random statements that read and write memory, call helpers and store into the table.

Expressions have no side effects, so the order of evaluation never matters.
"""

import random
from collections.abc import Callable
from dataclasses import replace

from program_places import CELL, ENTRY, NUMBER, RECORD, RECORD_TYPE, Place, Scope
from program_tree import FAR, PLAIN, STORE

# Gives the lines of a call, or None if the scope lacks something that it needs.
Call = Callable[[Scope], str | None]


class Statements:
    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.names = 0
        self.calls: list[Call] = []

    def chance(self, odds: float) -> bool:
        return self.dice.random() < odds

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def assign(self, scope: Scope, place: Place) -> str:
        if self.chance(0.3):
            operator = self.dice.choice(["|= ", "|= ", "^= ", "&= ~"])
            return f"{scope.bits(place)} {operator}{scope.flag()};"
        if place.kind == NUMBER:
            return f"{place.text} = {scope.value()};"
        return f"{place.text} = {scope.cell_value()};"

    def overwrite(self, scope: Scope, place: Place) -> str:
        """Writes a whole cell or record at once."""
        to, source = place.text, scope.pick(place.kind).text
        byte = self.dice.choice(["0", "0", "0xff", "0x12"])
        kind = self.dice.randrange(8)
        if kind < 2:
            return f"memset(&{to}, {byte}, sizeof {to});"
        if kind == 2:
            return f"hidden_fill#(&{to}, {byte}, sizeof {to});"
        if kind == 3:
            # Only two different variables are sure not to overlap.
            apart = to != source and (to + source).replace("#", "").isidentifier()
            return f"{'memcpy' if apart else 'memmove'}(&{to}, &{source}, sizeof {to});"
        if place.kind == CELL:
            if kind == 4:
                return f"{scope.bits(place)} = hidden_get#(&{source});"
            if kind == 5:
                return f"{scope.bits(place)} = hidden_same#({scope.value()});"
            return f"hidden_put#(&{to}, {scope.value()});"
        fresh = f"({RECORD_TYPE}){{.{scope.members[0][1]} = {scope.cell_value()}}}"
        if kind == 4:
            return f"memcpy(&{to}, &{fresh}, sizeof {to});"
        return f"{to} = {fresh if source == to else source};"

    def write(self, scope: Scope) -> str:
        if any("hidden" in slot.put for slot in scope.slots) and self.chance(0.3):
            return f"hidden_poke#({scope.value()});"
        if scope.slots and self.chance(0.2):
            slot = self.dice.choice(scope.slots)
            if target := scope.find(slot.pointer.kind, address=True, lasting=slot.lasting):
                return slot.aim(target)
        if self.chance(0.25) and (whole := scope.find(RECORD, CELL)):
            return self.overwrite(scope, whole)
        place = scope.find(CELL, NUMBER)
        return self.assign(scope, place) if place else ";"

    def store(self, scope: Scope) -> str:
        table, value = scope.table, scope.value(0.03)
        entry = f"__pte({value})"
        if scope.carrier is ENTRY and self.chance(0.7) and (place := scope.find(CELL)):
            entry = place.text
        forms = [f"*(u64 *){table} = {value};", f"memcpy({table}, &(u64){{{value}}}, 8);"]
        if scope.file not in (PLAIN, FAR):
            forms += [f"set_pte({table}, {entry});"] * 12 + [
                f"*{table} = {entry};", f"*{table} = {entry};", f"WRITE_ONCE(*{table}, {entry});",
                f"pte_val(*{table}) {self.dice.choice(['=', '|='])} {value};",
                f"memcpy({table}, (pte_t[]){{{entry}}}, sizeof(pte_t));",
                f"*(struct row *){table} = (struct row){{{{{entry}}}}};"]
        return f"{self.dice.choice(forms)} {STORE}"

    def simple(self, scope: Scope) -> str:
        if self.calls and self.chance(0.2) and (call := self.dice.choice(self.calls)(scope)):
            return call
        if scope.table and self.chance(0.04):
            return self.store(scope)
        return self.write(scope)

    def loop(self, scope: Scope, body: str) -> str:
        i = self.fresh("i")
        bound = self.dice.choice(
            ["2", "3", "40"] + [f"({scope.steer} & 3)"] * 3 * bool(scope.steer))
        if self.chance(0.3):
            body += f"\nif ({scope.condition()}) {self.dice.choice(['break', 'continue'])};"
        if self.chance(0.6):
            body += f"\n{self.write(scope)}"
        return f"for (unsigned int {i} = 0; {i} < {bound}; {i}++) {{\n{body}\n}}"

    def wrap(self, scope: Scope, body: str) -> str:
        """Now and then puts statements under a condition or in a loop."""
        roll = self.dice.random()
        if roll < (0.6 if scope.booleans else 0.12):
            other = f" else {{\n{self.write(scope)}\n}}" if self.chance(0.3) else ""
            return f"if ({scope.condition()}) {{\n{body}\n}}{other}"
        if roll > 0.98:
            return f"if ({scope.condition()}) {scope.leave()}\n{body}"
        return self.loop(scope, body) if roll > 0.9 else body

    def some(self, scope: Scope, least: int, most: int) -> list[str]:
        return [self.wrap(scope, self.simple(scope)) for _ in range(self.dice.randint(least, most))]

    def guarded(self, scope: Scope, declaration: str) -> str:
        """A block with a variable that has a cleanup, and maybe a second way out."""
        label = self.fresh("out")
        leave = self.dice.choice(["", "break;", f"goto {label};", scope.leave()])
        lines = ["do {", declaration, self.write(scope)]
        if leave:
            lines += [f"if ({scope.condition()}) {leave}", self.write(scope)]
        lines.append("} while (0);")
        if leave.startswith("goto"):
            lines += [self.write(scope), f"{label}:;"]
        return "\n".join(lines)

    def use(self, scope: Scope, place: Place) -> str:
        """Writes to a place that a call returned, or copies from it."""
        inner = replace(scope, places=[place], favourites=[])
        target = scope.find(CELL)
        if target and (not place.addressable or self.chance(0.4)):
            return f"{target.text} = {inner.pick(CELL).text};"
        return self.assign(scope, inner.pick(CELL, NUMBER))

"""The memory that a function of a random program can name, and pure expressions over it.

In all text, `#` stands for the suffix that makes a name the program's own.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from program_tree import BITS

# A cell holds flags in the program's carrier type. A number is a bit field or a byte.
CELL, NUMBER, ARRAY, RECORD = "cell", "number", "array", "record"
RECORD_TYPE = "struct record#"


class Carrier(NamedTuple):
    type: str
    make: str = "{}"
    read: str = "{}"
    initialiser: str = "{}"


WORD = Carrier("unsigned long")
ENTRY = Carrier("pte_t", "__pte({})", "pte_val({})", "{{{}}}")
PROTECTION = Carrier("pgprot_t", "__pgprot({})", "pgprot_val({})", "{{{}}}")
CARRIERS = [WORD, WORD, WORD, Carrier("pgprotval_t"), Carrier("pteval_t"), PROTECTION, PROTECTION,
            ENTRY]


@dataclass(frozen=True)
class Place:
    kind: str
    text: str
    # It outlives the driver's call, so a pointer to it may too.
    lasting: bool = False
    # A helper's own variables are not: a pointer to one could be kept and dangle.
    addressable: bool = True


class Pointer(NamedTuple):
    """A way to refer to a place: its C type, how it is made, and how it is followed."""
    kind: str
    type: str
    make: str
    follow: str


class Slot(NamedTuple):
    """Somewhere that a pointer is kept."""
    pointer: Pointer
    get: str
    put: str
    lasting: bool = False

    def place(self) -> Place:
        return Place(self.pointer.kind, self.pointer.follow.format(self.get), self.lasting)

    def aim(self, place: Place) -> str:
        return self.put.format(self.pointer.make.format(place.text))


@dataclass
class Scope:
    dice: random.Random
    carrier: Carrier
    # The kinds and paths of the record's members. The first is a cell.
    members: list[tuple[str, str]]
    file: str
    places: list[Place] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    # What can only be read: flags, Booleans, the number that steers.
    values: list[str] = field(default_factory=list)
    booleans: list[str] = field(default_factory=list)
    steer: str | None = None
    table: str | None = None
    leave: Callable[[], str] = lambda: "return;"
    # Picked more often than the rest, or accesses would seldom meet.
    favourites: list[Place] = field(default_factory=list)

    def add_slot(self, slot: Slot) -> None:
        self.slots.append(slot)
        self.places.append(slot.place())

    def parts(self, place: Place) -> list[Place]:
        """The place, and one of each kind of thing in it."""
        if place.kind == ARRAY:
            index = self.dice.choice(["0", "0", "1", f"{self.steer} & 1" if self.steer else "1"])
            return [place, replace(place, kind=CELL, text=f"{place.text}[{index}]")]
        if place.kind != RECORD:
            return [place]
        prefix = f"{place.text}."
        if place.text.startswith("(*") and place.text[2:-1].rstrip("#").isidentifier():
            prefix = f"{place.text[2:-1]}->"
        return [place] + [part for kind, path in self.members
                          for part in self.parts(replace(place, kind=kind, text=prefix + path))]

    def find(self, *kinds: str, address: bool = False, lasting: bool = False) -> Place | None:
        favoured = self.favourites if self.dice.random() < 0.55 else []
        for root in favoured + self.dice.sample(self.places, len(self.places)):
            if root.addressable >= address and root.lasting >= lasting:
                found = [part for part in self.parts(root) if part.kind in kinds]
                if found:
                    return found[0] if self.dice.random() < 0.4 else self.dice.choice(found)
        return None

    def pick(self, *kinds: str, address: bool = False) -> Place:
        place = self.find(*kinds, address=address)
        assert place
        return place

    def flag(self) -> str:
        return f"_PAGE_{self.dice.choice(BITS)}"

    def constant(self) -> str:
        bits = [f"_PAGE_{bit}" for bit in BITS if self.dice.random() < 0.5]
        return f"({' | '.join(bits)})" if len(bits) > 1 else bits[0] if bits else "0"

    def bits(self, place: Place) -> str:
        return self.carrier.read.format(place.text) if place.kind == CELL else place.text

    def read(self) -> str:
        if self.values and self.dice.random() < 0.3:
            return self.dice.choice(self.values)
        if self.table and self.dice.random() < 0.06:
            return f"*(u64 *){self.table}" if "(" in self.table else f"pte_val(*{self.table})"
        place = self.find(CELL, NUMBER)
        return self.bits(place) if place else self.constant()

    def value(self, constants: float = 0.6) -> str:
        """Has no sums, which would be taken for addresses, and no test of ACCESSED."""
        if self.dice.random() < constants:
            return self.constant()
        kind = self.dice.randrange(16)
        if kind < 2:
            return f"({self.read()} {self.dice.choice(['|', '^', '& ~'])} {self.flag()})"
        if kind == 2:
            return f"({self.read()} {self.dice.choice('|&^')} {self.read()})"
        if kind == 3:
            return f"({self.condition()} ? {self.read()} : {self.constant()})"
        return self.read()

    def cell_value(self) -> str:
        place = self.find(CELL) if self.dice.random() < 0.3 else None
        return place.text if place else self.carrier.make.format(self.value(0.8))

    def condition(self) -> str:
        if self.booleans and self.dice.random() < 0.7:
            return self.dice.choice(["", "", "!"]) + self.dice.choice(self.booleans)
        if self.steer and self.dice.random() < 0.7:
            return f"({self.steer} {self.dice.choice(['& 1', '& 2', '& 4', '> 9', '== 3'])})"
        return f"{self.dice.choice(['', '!'])}({self.read()} & {self.flag()})"

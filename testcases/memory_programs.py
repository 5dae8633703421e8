"""Random programs in which flags travel through memory, across functions and files.

They have no undefined behaviour, given -fno-strict-aliasing, and keep to what pteflow may assume:

- There is one table entry. Only code that is given a pointer to it changes it.
- A record is written through its type, through a pointer to a member, or as bytes.
- The hidden functions name no variable or field, and do not write through a pointer to const.
- The number `n` only steers, and flags are never added or multiplied.
"""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from program_places import (ARRAY, CARRIERS, CELL, ENTRY, NUMBER, RECORD, RECORD_TYPE, Place,
                            Pointer, Scope, Slot)
from program_statements import Call, Statements
from program_tree import FAR, HEADER, HIDDEN, MAIN, OTHER, PLAIN, Program

PLAIN_WORDS = {
    "_PAGE_RW": "0x2UL", "_PAGE_USER": "0x4UL", "_PAGE_PCD": "0x10UL",
    "pgprotval_t": "unsigned long", "pteval_t": "unsigned long",
    "pgprot_t": "rights", "__pgprot": "to_rights", "pgprot_val": "rights_val",
    "pte_t": "entry", "__pte": "to_entry", "pte_val": "entry_val"}
VOCABULARY = re.compile(rf"\b({'|'.join(PLAIN_WORDS)})\b")


class Parameter(NamedTuple):
    type: str
    name: str
    # Makes the argument in the caller's scope, if that has one.
    argument: Callable[[Scope], str | None]
    # Tells the callee's scope of it, by the expression that names it there.
    bind: Callable[[Scope, str], None]


@dataclass
class Global:
    thing: Place | Slot
    # The only file that sees it, if it is static.
    file: str | None


def declare(type: str, name: str) -> str:
    return type + name if type.endswith("*") else f"{type} {name}"


def indent(text: str) -> str:
    lines, depth = [], 0
    for line in text.splitlines():
        depth -= line.startswith("}")
        lines.append("    " * depth + line + "\n")
        depth += line.endswith("{")
    return "".join(lines)


class Generator(Statements):
    def __init__(self, seed: int) -> None:
        super().__init__(random.Random(seed))
        self.seed = seed
        self.parts: dict[str, list[str]] = {}
        self.globals: list[Global] = []
        self.members: list[tuple[str, str]] = []
        self.uncalled: list[Call] = []
        self.carrier = self.dice.choice(CARRIERS)
        self.files = [MAIN] if self.chance(0.35) else [MAIN, MAIN, OTHER, PLAIN, PLAIN, FAR]
        self.record_file = MAIN if self.chance(0.35) else HEADER
        # Members with the same names as in other programs must not be confused with those.
        self.suffix = "#" if self.chance(0.9) else ""
        # Global pointers either have initialisers and never point to the stack, or are set anew in
        # each of the driver's calls.
        self.lasting = self.chance(0.45)

    def emit(self, file: str, text: str) -> None:
        self.parts.setdefault(file, []).append(text)

    def define(self, file: str, static: bool, declaration: str, rest: str) -> None:
        """Defines a variable or a function."""
        if not static:
            self.emit(HEADER, f"extern {declaration};")
        self.emit(file, f"{'static ' * static}{declaration}{rest}")

    def sees_record(self, file: str) -> bool:
        return bool(self.members) and self.record_file in (HEADER, file)

    def scope(self, file: str, alone: bool = False) -> Scope:
        scope = Scope(self.dice, self.carrier, self.members, file)
        for each in [] if alone else self.globals:
            place = each.thing.place() if isinstance(each.thing, Slot) else each.thing
            if each.file in (None, file) and (place.kind != RECORD or self.sees_record(file)):
                scope.places.append(place)
                if isinstance(each.thing, Slot):
                    scope.slots.append(each.thing)
        return scope

    def cell_type(self) -> str:
        """Flag types and plain words are one type to C, so they are mixed."""
        if self.carrier.make == "{}" and self.chance(0.15):
            return self.dice.choice(["unsigned long", "pgprotval_t"])
        return self.carrier.type

    # Data

    def add_record(self) -> None:
        cell, own = self.cell_type(), self.suffix
        shapes = [
            (f"{cell} second{own};", [(CELL, f"second{own}")]),
            (f"{cell} pair{own}[2];", [(ARRAY, f"pair{own}")]),
            (f"struct inner# {{ int gap; {cell} deep{own}; }} inner{own};",
             [(CELL, f"inner{own}.deep{own}")]),
            (f"union {{ {cell} this{own}; {cell} that{own}; }};",
             [(CELL, f"this{own}"), (CELL, f"that{own}")]),
            (f"union {{ {cell} whole{own}; u8 bytes{own}[8]; }} view{own};",
             [(CELL, f"view{own}.whole{own}"), (NUMBER, f"view{own}.bytes{own}[0]")]),
            (f"union {{ {cell} word{own}; struct {{ u64 low{own} : 2, high{own} : 3; }}; }};",
             [(CELL, f"word{own}"), (NUMBER, f"low{own}"), (NUMBER, f"high{own}")]),
            (f"unsigned int few{own} : 5, more{own} : 3;",
             [(NUMBER, f"few{own}"), (NUMBER, f"more{own}")])]
        chosen = self.dice.sample(shapes, self.dice.choice([0, 1, 1, 1, 2]))
        if not chosen or chosen[0][1][0][0] != CELL or self.chance(0.5):
            chosen.insert(0, (f"{cell} first{own};", [(CELL, f"first{own}")]))
        self.members += [member for _, members in chosen for member in members]
        lines = [line for line, _ in chosen]
        self.dice.shuffle(lines)
        self.emit(HEADER, f"{RECORD_TYPE};")
        self.emit(self.record_file, "\n".join([f"{RECORD_TYPE} {{", *lines, "};"]))

    def variable(self, kind: str, name: str) -> tuple[str, str]:
        """A declaration and its constant initialiser."""
        one, other = (self.carrier.initialiser.format(self.scope(MAIN, True).constant())
                      for _ in range(2))
        if kind == RECORD:
            return f"{RECORD_TYPE} {name}", f" = {{.{self.members[0][1]} = {one}}}"
        if kind == ARRAY:
            return f"{self.cell_type()} {name}[2]", f" = {{{one}, {other}}}"
        return f"{self.cell_type()} {name}", f" = {one}"

    def add_global(self) -> None:
        file, static = self.dice.choice(self.files), self.chance(0.5)
        kind = self.dice.choice([CELL, CELL, ARRAY] + [RECORD] * 3 * bool(self.members))
        if (kind == RECORD and self.record_file == MAIN) or (static and self.chance(0.7)):
            file, static = MAIN, True
        name = self.fresh("global") + "#"
        declaration, initialiser = self.variable(kind, name)
        self.define(file, static, declaration, initialiser * self.chance(0.8) + ";")
        self.globals.append(Global(Place(kind, name, True), file if static else None))

    def pointer(self, file: str) -> Pointer | None:
        """A `pte_t *` is left out: pteflow may assume that two of them reach two entries."""
        cells = self.carrier is not ENTRY
        kinds = [CELL, CELL, CELL] * cells + [RECORD] * 3 * self.sees_record(file)
        if cells and self.scope(MAIN).find(ARRAY):
            kinds.append(ARRAY)
        if not kinds:
            return None
        kind = self.dice.choice(kinds)
        type = f"{RECORD_TYPE if kind == RECORD else self.cell_type()} *"
        make, follow = ("{}", "({})") if kind == ARRAY else ("&{}", "(*{})")
        roll = self.dice.random()
        if roll < 0.15:
            return Pointer(kind, "void *", make, follow.format(f"({type}){{}}"))
        if roll < 0.27:
            return Pointer(kind, "unsigned long", f"(unsigned long){make}",
                           follow.format(f"({type}){{}}"))
        if roll < 0.45 and kind == RECORD:
            member = self.members[0][1]
            inner = f"{self.carrier.type} *" if cells else "void *"
            if member.startswith("inner"):
                member, inner = member.partition(".")[0], "struct inner# *"
                self.parts[HEADER].insert(0, "struct inner#;")
            return Pointer(kind, inner, f"&{{}}.{member}",
                           f"(*container_of({{}}, {RECORD_TYPE}, {member}))")
        return Pointer(kind, type, make, follow)

    def add_slot(self) -> None:
        file = self.dice.choice(self.files)
        static = file == MAIN and self.chance(0.6)
        if not (pointer := self.pointer(file)):
            return
        name, first = self.fresh("kept") + "#", ""
        if self.lasting:
            scope = self.scope(file)
            scope.places = [place for place in scope.places if place.text.startswith("global")]
            if not (target := scope.find(pointer.kind)):
                return
            first = pointer.make.format(target.text)
        get, declaration = name, declare(pointer.type, name)
        form = self.dice.randrange(6)
        if form < 2:
            holder, member = f"struct {self.fresh('holder')}#", f"at{self.suffix}"
            self.emit(HEADER, f"{holder} {{ int gap; {declare(pointer.type, member)}; }};")
            get, declaration = f"{name}.{member}", f"{holder} {name}"
            first = first and f"{{0, {first}}}"
        elif form == 2:
            get, declaration, first = f"{name}[0]", f"{declaration}[1]", first and f"{{{first}}}"
        self.define(file, static, declaration, f" = {first};" if first else ";")
        if form == 1:
            self.define(file, static, f"{holder} *via_{name}", f" = &{name};")
        slot = Slot(pointer, get, f"{get} = {{}};", self.lasting)
        if form == 1:
            slot = slot._replace(get=f"via_{name}->{member}")
        self.globals.append(Global(slot, file if static else None))

    def add_hidden_slot(self) -> None:
        pointer = Pointer(CELL, "void *", "&{}", f"(*({self.cell_type()} *){{}})")
        self.globals.append(Global(Slot(pointer, "hidden_kept#()", "hidden_keep#({});"), None))

    # Parameters

    def pointer_parameter(self, pointer: Pointer) -> Parameter:
        def argument(scope: Scope) -> str | None:
            place = scope.find(pointer.kind, address=True)
            return pointer.make.format(place.text) if place else None

        def bind(scope: Scope, name: str) -> None:
            scope.places.append(Place(pointer.kind, pointer.follow.format(name)))

        return Parameter(pointer.type, self.fresh("at"), argument, bind)

    def const_parameter(self) -> Parameter:
        type = f"const {self.cell_type()} *"
        return self.pointer_parameter(Pointer(CELL, type, "&{}", ""))._replace(
            bind=lambda scope, name: scope.values.append(self.carrier.read.format(f"(*{name})")))

    def value_parameter(self, kind: str) -> Parameter:
        def argument(scope: Scope) -> str | None:
            if kind == CELL:
                return scope.cell_value()
            place = scope.find(RECORD)
            return place.text if place else None

        return Parameter(
            self.cell_type() if kind == CELL else RECORD_TYPE, self.fresh("value"), argument,
            lambda scope, name: scope.places.append(Place(kind, name, addressable=False)))

    def boolean_parameter(self) -> Parameter:
        usual = self.dice.choice(["false", "false", "true"])
        return Parameter(
            "bool", self.fresh("flag"),
            lambda scope: usual if self.chance(0.7) else scope.condition(),
            lambda scope, name: scope.booleans.append(name))

    def table_parameter(self, file: str) -> Parameter:
        typed = file in (MAIN, OTHER) and self.chance(0.85)
        type = "pte_t *" if typed else self.dice.choice(["u64 *", "void *"])
        cast = "" if typed else "(void *)" if file in (PLAIN, FAR) else "(pte_t *)"

        def bind(scope: Scope, name: str) -> None:
            scope.table = f"({cast}{name})" if cast else name

        return Parameter(type, "p", lambda scope: scope.table and "(u64 *)" * (type == "u64 *")
                         + scope.table, bind)

    def parameters(self, file: str) -> list[Parameter]:
        found = [self.table_parameter(file)] if self.chance(0.3 if file == MAIN else 0.15) else []
        for _ in range(self.dice.choice([0, 1, 1, 2])):
            if pointer := self.pointer(file):
                found.append(self.pointer_parameter(pointer))
        if self.carrier is not ENTRY and self.chance(0.08):
            found.append(self.const_parameter())
        if self.chance(0.3) or not (found or self.scope(file).places):
            whole = self.sees_record(file) and self.record_file == HEADER and self.chance(0.3)
            found.append(self.value_parameter(RECORD if whole else CELL))
        if self.chance(0.2):
            found.append(self.boolean_parameter())
        if self.chance(0.2):
            found.append(Parameter("unsigned int", "n", lambda scope: scope.steer or "1",
                                   lambda scope, name: setattr(scope, "steer", name)))
        return found

    # Helpers

    def body(self, scope: Scope, stores: bool) -> list[str]:
        lines = self.some(scope, 0 if stores else 1, 2)
        if stores:
            lines.append(self.wrap(scope, self.store(scope)))
        roll = self.dice.random()
        return ["BULK();"] * (6 if roll < 0.03 else roll < 0.12) + lines

    def function(self, file: str, static: bool, head: str, lines: list[str]) -> None:
        self.define(file, static, head, "\n".join(["", "{", *lines, "}"]))

    def add_call(self, call: Call) -> None:
        def noted(scope: Scope) -> str | None:
            text = call(scope)
            if text and noted in self.uncalled:
                self.uncalled.remove(noted)
            return text

        self.calls.append(noted)
        self.uncalled.append(noted)

    def result(self, file: str) -> Parameter | None:
        """What a helper returns, which is passed like a parameter in the other direction."""
        if self.chance(0.65):
            return None
        if self.chance(0.5) and (pointer := self.pointer(file)):
            return self.pointer_parameter(pointer)
        whole = self.sees_record(file) and self.record_file == HEADER and self.chance(0.3)
        return self.value_parameter(RECORD if whole else CELL)

    def route(self, file: str, returns: str, parameters: list[Parameter],
              names: list[str]) -> Callable[[Scope, list[str]], tuple[str, str]]:
        """A way to reach one of some functions. It gives statements to run first, and the call."""
        static, name = file == MAIN and self.files == [MAIN], self.fresh("hook") + "#"
        types = ", ".join(parameter.type for parameter in parameters) or "void"
        self.emit(HEADER, f"typedef {declare(returns, f'(*type_{name})')}({types});")
        form = self.dice.randrange(4)
        if form == 0:
            self.define(file, static, f"type_{name} {name}", f" = {names[0]};")
        elif form < 3:
            member, const = f"run{self.suffix}", "const " * self.chance(0.7)
            self.emit(HEADER, f"struct ops_{name} {{ type_{name} {member}; }};")
            self.define(file, static, f"{const}struct ops_{name} ops_{name}[2]",
                        f" = {{{{{names[0]}}}, {{.{member} = {names[-1]}}}}};")
            if form == 2:
                self.define(file, static, f"const struct ops_{name} *{name}", f" = ops_{name};")
        else:
            formal = [f"type_{name} callback"] + [declare(*each[:2]) for each in parameters]
            inner = f"callback({', '.join(each.name for each in parameters)});"
            self.function(self.dice.choice(self.files), static,
                          f"{declare(returns, name)}({', '.join(formal)})",
                          ["return " * (returns != "void") + inner])

        def reach(scope: Scope, arguments: list[str]) -> tuple[str, str]:
            which = self.dice.choice(["0", "1", scope.condition() + " != 0"])
            target, first = name, ""
            if form == 0 and scope.file == file and self.chance(0.6):
                first = self.wrap(scope, f"{name} = {self.dice.choice(names)};") + "\n"
            elif form == 1:
                target = f"ops_{name}[{which}].{member}"
            elif form == 2:
                target = f"{name}->{member}"
                first = f"{name} = &ops_{name}[{which}];\n" * self.chance(0.6)
            elif form == 3:
                arguments = [self.dice.choice(names), *arguments]
            return first, f"{target}({', '.join(arguments)})"

        return reach

    def add_helper(self) -> None:
        """One that is called by name, or one or two that are called through a pointer."""
        file, indirect = self.dice.choice(self.files), self.chance(0.3)
        parameters, result = self.parameters(file), self.result(file)
        scope = self.scope(file)
        for parameter in parameters:
            parameter.bind(scope, parameter.name)
        if result and result.argument(scope) is None:
            result = None
        returns = result.type if result else "void"
        scope.leave = lambda: f"return {result.argument(scope)};" if result else "return;"
        static = file == MAIN and self.chance(0.75)
        names = [self.fresh("helper") + "#" for _ in range(1 + (indirect and self.chance(0.5)))]
        formal = ", ".join(declare(*each[:2]) for each in parameters) or "void"
        for name in names:
            self.function(file, static, f"{declare(returns, name)}({formal})",
                          self.body(scope, bool(scope.table)) + [scope.leave()] * bool(result))
        reach = self.route(file, returns, parameters, names) if indirect else None

        def call(caller: Scope) -> str | None:
            arguments = self.arguments(caller, parameters)
            if arguments is None or (static and caller.file != file):
                return None
            first, text = (reach(caller, arguments) if reach
                           else ("", f"{names[0]}({', '.join(arguments)})"))
            if not result:
                return f"{first}{text};"
            name, got = self.fresh("got"), replace(caller, places=[])
            result.bind(got, name)
            if got.places[0].kind == RECORD and not self.sees_record(caller.file):
                return f"{first}{text};"
            use = self.use(caller, got.places[0])
            return f"{first}{{\n{declare(result.type, name)} = {text};\n{use}\n}}"

        self.add_call(call)

    def arguments(self, scope: Scope, parameters: list[Parameter]) -> list[str] | None:
        made = [text for parameter in parameters if (text := parameter.argument(scope))]
        return made if len(made) == len(parameters) else None

    def add_callback(self) -> None:
        """A helper whose arguments travel in a record."""
        file, name = self.dice.choice(self.files), self.fresh("callback") + "#"
        parameters = self.parameters(file) or [self.value_parameter(CELL)]
        scope, job, own = self.scope(file), f"struct job_{name}", self.suffix
        for parameter in parameters:
            parameter.bind(scope, f"job->{parameter.name}{own}")
        fields = [f"{declare(each.type, each.name + own)};" for each in parameters]
        # A deferred call is not given the table by the code that makes it.
        form = self.dice.choice(["direct", "hidden", "work"] + ["deferred"] * (not scope.table))
        formal, unpack = "void *data", "data"
        if form == "work":
            work = f"struct work_{name}"
            self.emit(HEADER, f"{work} {{ void (*run{own})({work} *); }};")
            self.function(self.dice.choice(self.files), False, f"void start_{name}({work} *work)",
                          [f"work->run{own}(work);"])
            fields.append(f"{work} work{own};")
            formal, unpack = f"{work} *work", f"container_of(work, {job}, work{own})"
        static = file == MAIN and self.chance(0.75)
        self.emit(MAIN if static and self.chance(0.5) else HEADER,
                  "\n".join([f"{job} {{", *fields, "};"]))
        self.function(file, static, f"void {name}({formal})",
                      [f"{job} *job = {unpack};", *self.body(scope, bool(scope.table))])

        def call(caller: Scope) -> str | None:
            arguments = self.arguments(caller, parameters)
            if arguments is None or (static and caller.file != file):
                return None
            data = self.fresh("job")
            lines = {"direct": [f"{name}(&{data});"],
                     "hidden": [f"hidden_call#({name}, &{data});"],
                     "deferred": [f"hidden_defer#({name}, &{data});", self.write(caller),
                                  "hidden_flush#();"],
                     "work": [f"{data}.work{own}.run{own} = {name};",
                              f"start_{name}(&{data}.work{own});"]}[form]
            if (isinstance(kept := scope.find(CELL), Place) and kept.text.startswith("job->value")
                    and (target := caller.find(CELL))):
                lines.append(f"{target.text} = {kept.text.replace('job->', f'{data}.')};")
            return "\n".join(["{", f"{job} {data} = {{{', '.join(arguments)}}};", *lines, "}"])

        self.add_call(call)

    def add_cleanup(self) -> None:
        file, name = self.dice.choice(self.files), self.fresh("cleanup") + "#"
        pointer = self.pointer(file) if self.chance(0.7) else None
        held = self.pointer_parameter(pointer) if pointer else self.value_parameter(CELL)
        if file == MAIN and self.chance(0.15):
            held = self.table_parameter(file)
        scope, static = self.scope(file), file == MAIN
        held.bind(scope, "(*held)")
        self.function(file, static, f"void {name}({declare(held.type, '*held')})",
                      self.body(scope, bool(scope.table)))

        def call(caller: Scope) -> str | None:
            argument = held.argument(caller)
            if argument is None or (static and caller.file != file):
                return None
            variable = declare(held.type, self.fresh("guard"))
            return self.guarded(caller, f"{variable} __cleanup({name}) = {argument};")

        self.add_call(call)

    def add_entry_setter(self) -> None:
        """The only kind of helper that gets a `pte_t *` to something other than the table."""
        file, name = self.dice.choice(self.files), self.fresh("make") + "#"
        scope, target = self.scope(file, alone=True), Place(CELL, "(*out)")
        scope.places.append(target)
        self.function(file, file == MAIN, f"void {name}(pte_t *out)", [self.assign(scope, target)])

        def call(caller: Scope) -> str | None:
            place = caller.find(CELL, address=True)
            return f"{name}(&{place.text});" if place and caller.file in (MAIN, file) else None

        self.add_call(call)

    # What the driver calls

    def add_locals(self, scope: Scope, lines: list[str]) -> bool:
        """Returns whether the function takes records from the driver."""
        kinds = [self.dice.choice([CELL, CELL, CELL, ARRAY])]
        form = self.dice.choice(["local", "local", "given", "found"])
        if self.sees_record(scope.file) and form == "local":
            kinds += [RECORD] * self.dice.choice([1, 1, 2])
        elif self.sees_record(scope.file):
            scope.places += [Place(RECORD, f"(*{name})", True) for name in "de"]
            if form == "found":
                lines.append(f"{RECORD_TYPE} *d = hidden_find#(0), *e = hidden_find#(n >> 3 & 1);")
        for kind in kinds:
            name, static = self.fresh("local"), self.chance(0.08)
            lines.append("static " * static + "".join(self.variable(kind, name)) + ";")
            scope.places.append(Place(kind, name, static))
        return self.sees_record(scope.file) and form == "given"

    def aim_slots(self, scope: Scope, lines: list[str]) -> None:
        """Gives each pointer a target before anything follows it."""
        unset = [slot for slot in scope.slots if not slot.lasting]
        for slot in unset:
            scope.slots.remove(slot)
            scope.places.remove(slot.place())
        scope.favourites = [self.dice.choice(scope.places)]
        for slot in unset:
            lines.append(slot.aim(scope.pick(slot.pointer.kind)))
            scope.add_slot(slot)
        if self.chance(0.2) and (pointer := self.pointer(scope.file)):
            if target := scope.find(pointer.kind):
                slot = Slot(pointer, "q", "q = {};")
                lines.append(declare(pointer.type, slot.aim(target)))
                scope.add_slot(slot)

    def add_start(self, name: str, file: str, stores: bool) -> str:
        scope = self.scope(file)
        scope.steer, scope.table = "n", "p" if stores else None
        lines: list[str] = []
        given = self.add_locals(scope, lines)
        self.aim_slots(scope, lines)
        # The likeliest wrong proof: a cell is set, changed in some other way, and stored.
        scope.favourites.insert(0, cell := scope.pick(CELL))
        if self.chance(0.65):
            lines.append(f"{cell.text} = {self.carrier.make.format(scope.constant())};")
        work = self.some(scope, 0, 1)
        for call in self.uncalled[::-1] if stores else []:
            for _ in range(self.dice.choice([1, 1, 1, 2]) if call in self.uncalled else 0):
                if text := call(scope):
                    work.insert(self.dice.randint(0, len(work)), self.wrap(scope, text))
        work += self.some(scope, 0, 1) if self.chance(0.4) or not work else []
        if stores:
            work.append(self.store(scope))
        lines += [self.loop(scope, "\n".join(work))] if self.chance(0.08) else work
        formal = ["pte_t *p"] * stores + ["unsigned int n"] + [
            f"{RECORD_TYPE} *d", f"{RECORD_TYPE} *e"] * given
        self.emit(file, "\n".join([f"void {name}({', '.join(formal)})", "{", *lines, "}"]))
        return f"{name}({'p, ' * stores}n{', d, e' * given})"

    def finish(self, file: str, text: str) -> str:
        if file in (PLAIN, FAR):
            text = VOCABULARY.sub(lambda word: PLAIN_WORDS[word[0]], text)
        return indent(text.replace("#", f"_{self.seed}"))

    def program(self) -> Program:
        if self.carrier is ENTRY or self.chance(0.55):
            self.add_record()
        for _ in range(self.dice.choice([0, 1, 1, 2]) or self.lasting):
            self.add_global()
        for _ in range(self.dice.choice([0, 0, 1, 1, 1, 2])):
            self.add_slot()
        if not self.lasting and self.carrier is not ENTRY and self.chance(0.2):
            self.add_hidden_slot()
        makers = [self.add_helper] * 7 + [self.add_callback] * 2 + [self.add_cleanup] * 2
        makers += [self.add_entry_setter] * 3 * (self.carrier is ENTRY)
        for _ in range(self.dice.choice([1, 1, 1, 2, 2, 3])):
            self.dice.choice(makers)()
        calls = [self.add_start("start#", MAIN, True)]
        if self.chance(0.3):
            file = self.dice.choice(self.files) if self.lasting else MAIN
            calls.append(self.add_start("again#", file, file in (MAIN, OTHER) and self.chance(0.5)))
        used = set(re.findall(r"hidden_(\w+)", "".join(sum(self.parts.values(), []))))
        for name in sorted(used):
            self.emit(HEADER, HIDDEN[name])
        return Program(self.seed,
                       {file: self.finish(file, "\n".join(texts))
                        for file, texts in self.parts.items()},
                       [call.replace("#", f"_{self.seed}") for call in calls])

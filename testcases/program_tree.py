"""Lays random programs out as a kernel tree for pteflow, and as one C file for gcc."""

import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent

# A program has a part in each of these files. Those in lib/ have none of the model's vocabulary.
HEADER = "include/linux/group{}.h"
MAIN, OTHER = "drivers/main{}.c", "drivers/other{}.c"
PLAIN, FAR = "lib/plain{}.c", "lib/far{}.c"
FILES = [HEADER, MAIN, OTHER, PLAIN, FAR]

# Programs that share their files. Fewer cost more parsing; more leave no file unloaded.
GROUP = 25

# Ends each line that stores into the table.
STORE = "/* store */"

BITS = ["RW", "USER", "PCD"]
CLAIMS = ["new.RW", "!new.RW", "new.USER", "!new.USER", "new.PCD", "new.RW && !new.PCD"]
RULE = """\
rule: claim-{number}
arch: x86
severity: note
summary: A claim.
description: A claim.
wrong: none
right: none
fix: none
checks:
  - when: "{claim}"
    message: it can happen
    explain: new.{flag}
"""

COMMON = """\
#pragma once
#include <linux/mm.h>

void *memset(void *at, int byte, unsigned long size);
void *memcpy(void *to, const void *from, unsigned long size);
void *memmove(void *to, const void *from, unsigned long size);
#define container_of(at, type, member) ((type *)((char *)(at) - __builtin_offsetof(type, member)))
#define __cleanup(function) __attribute__((cleanup(function)))

/* A table of one entry, to be assigned as a record. */
struct row {
    pte_t entries[1];
};

/* For the files without the vocabulary. */
typedef pgprot_t rights;
typedef pte_t entry;
#define to_rights(value) __pgprot(value)
#define to_entry(value) __pte(value)
#define rights_val(x) pgprot_val(x)
#define entry_val(x) pte_val(x)

/* Makes a function large. It has no effect, so gcc is spared it. */
#ifdef NATIVE
#define BULK()
#else
#define TIMES_4(code) code code code code
#define BULK() { unsigned int k = 1; TIMES_4(TIMES_4(TIMES_4(k = (k * 5 + 3) ^ (k >> 2);))) }
#endif
"""

# The functions that only the native driver defines. Each program has its own names for them.
HIDDEN = {
    "find": "void *hidden_find#(unsigned int block);",
    "same": "unsigned long hidden_same#(unsigned long value);",
    "get": "unsigned long hidden_get#(const void *at);",
    "put": "void hidden_put#(void *at, unsigned long value);",
    "fill": "void hidden_fill#(void *at, int byte, unsigned long size);",
    "keep": "void hidden_keep#(void *at);",
    "kept": "void *hidden_kept#(void);",
    "poke": "void hidden_poke#(unsigned long value);",
    "call": "void hidden_call#(void (*callback)(void *), void *data);",
    "defer": "void hidden_defer#(void (*callback)(void *), void *data);",
    "flush": "void hidden_flush#(void);",
}

DRIVER = """\
#define NATIVE
#include <linux/programs.h>
int printf(const char *format, ...);

static pte_t table;
static unsigned int seen[{stores} + 1];
static unsigned long heap[3][32];
static void *kept, *deferred_data;
static void (*deferred)(void *);

void *hidden_find(unsigned int block) {{ return heap[block]; }}
unsigned long hidden_same(unsigned long value) {{ return value; }}
unsigned long hidden_get(const void *at) {{ return *(const unsigned long *)at; }}
void hidden_put(void *at, unsigned long value) {{ *(unsigned long *)at = value; }}
void hidden_fill(void *at, int byte, unsigned long size) {{ memset(at, byte, size); }}
void hidden_keep(void *at) {{ kept = at; }}
void *hidden_kept(void) {{ return kept; }}
void hidden_poke(unsigned long value) {{ hidden_put(kept, value); }}
void hidden_call(void (*callback)(void *), void *data) {{ callback(data); }}
void hidden_defer(void (*callback)(void *), void *data)
{{
    deferred = callback;
    deferred_data = data;
}}
void hidden_flush(void) {{ deferred(deferred_data); }}

static void note(int store)
{{
    struct {{ bool {fields}; }} new = {{{values}}};
    seen[store] |= {claims};
}}

{programs}

static void call(int program, bool which, pte_t *p, unsigned int n, void *d, void *e)
{{
    switch (program) {{
{calls}
    }}
}}

int main(void)
{{
    for (int program = 0; program < {count}; program++) {{
        unsigned long dice = 1;
        memset(heap, 0, sizeof heap);
        for (int round = 0; round < 128; round++) {{
            dice = dice * 6364136223846793005UL + 1442695040888963407UL;
            /* The model assumes ACCESSED of a live entry. */
            table.pte = dice >> 61 ? (dice >> 50 & 511) | _PAGE_ACCESSED : 0;
            call(program, dice >> 48 & 1, &table, dice >> 40 & 15, heap[0], heap[dice >> 47 & 1]);
        }}
    }}
    for (int store = 0; store < {stores}; store++)
        printf("%u\\n", seen[store]);
}}
"""


@dataclass
class Program:
    seed: int
    parts: dict[str, str]
    # One or two calls for the driver, which has `p`, `n`, and the blocks `d` and `e`: maybe one.
    calls: list[str]

    def source(self) -> str:
        return "".join(f"/* {file.format(0)} */\n{self.parts[file]}"
                       for file in FILES if file in self.parts)


@dataclass
class Store:
    program: Program
    file: str
    line: int
    text: str


def write_rules(folder: Path, claims: Sequence[str]) -> None:
    folder.mkdir()
    for number, claim in enumerate(claims):
        (folder / f"claim-{number}.yaml").write_text(
            RULE.format(number=number, claim=claim, flag=claim.rpartition(".")[2]))


def lay_out(programs: Sequence[Program]) -> tuple[dict[str, str], list[Store]]:
    """The files' texts, and the stores in the order in which the driver numbers them."""
    files: dict[str, list[str]] = {}
    stores = []
    for index, program in enumerate(programs):
        group = index // GROUP
        files.setdefault(HEADER.format(group), ["#include <linux/programs.h>"])
        for file in filter(program.parts.__contains__, FILES):
            lines = files.setdefault(file.format(group), [f"#include <linux/group{group}.h>"])
            for line in program.parts[file].splitlines():
                lines.append(line)
                if line.endswith(STORE):
                    stores.append(Store(program, file.format(group), len(lines), line.strip()))
    return {name: "\n".join(lines) + "\n" for name, lines in files.items()}, stores


def driver(programs: Sequence[Program]) -> str:
    """A program that prints, for each store, a mask of the claims that came true."""
    text = "".join(program.source() for program in programs)
    *pieces, rest = re.sub(r"\b(hidden_[a-z]+)_\d+", r"\1", text).split(STORE)
    return DRIVER.format(
        programs="".join(f"{piece}note({i});" for i, piece in enumerate(pieces)) + rest,
        stores=len(pieces), count=len(programs), fields=", ".join(BITS),
        values=", ".join(f"table.pte & _PAGE_{bit}" for bit in BITS),
        claims=" | ".join(f"({claim}) << {i}" for i, claim in enumerate(CLAIMS)),
        calls="\n".join(f"    case {i}: which ? {program.calls[0]} : {program.calls[-1]}; break;"
                        for i, program in enumerate(programs)))


def write_tree(home: Path, programs: Sequence[Program], flags: Sequence[str]) -> list[Store]:
    """Fills a folder with linux/, rules/, compile_commands.json and driver.c."""
    tree = home / "linux"
    shutil.copytree(HERE / "kernel", tree)
    files, stores = lay_out(programs)
    for name, text in {**files, "include/linux/programs.h": COMMON}.items():
        (tree / name).parent.mkdir(exist_ok=True)
        (tree / name).write_text(text)
    sources = sorted(str(path.relative_to(tree)) for path in tree.rglob("*.c"))
    (home / "compile_commands.json").write_text(json.dumps(
        [{"directory": str(tree), "file": source, "arguments": ["gcc", *flags, "-c", source]}
         for source in sources], indent=1))
    write_rules(home / "rules", CLAIMS)
    (home / "driver.c").write_text(driver(programs))
    return stores

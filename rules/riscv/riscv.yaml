# What the source of a RISC-V kernel cannot tell, besides common.yaml. docs/rules.md describes the keys.
# Bit meanings: arch/riscv/include/asm/pgtable-bits.h, and "rv64 PTE format" in pgtable-64.h.
model: riscv
kbuild_arch: riscv
target: riscv64-linux-gnu
# These choose between 32 and 64 bits, and define macros that the kernel tests.
compiler_options: [-march=, -mabi=, -mcmodel=]
# Linked on their own, or with a prefix to their names.
images: [arch/riscv/purgatory, arch/riscv/kernel/pi/]

vocabulary:
  - 'PAGE_(?:TABLE|READ|WRITE|EXEC|READ_EXEC|WRITE_EXEC)'

# The overlay gives _PAGE_PROT_NONE this type. The tree's flags are plain numbers.
types:
  - {role: protection, names: pteflow_flag_t}

flags:
  - {name: PRESENT, macro: _PAGE_PRESENT, letter: V, typical: true}
  - {name: READ, macro: _PAGE_READ, letter: R, typical: true}
  - {name: WRITE, macro: _PAGE_WRITE, letter: W, typical: true}
  - {name: EXEC, macro: _PAGE_EXEC, letter: X}
  - {name: USER, macro: _PAGE_USER, letter: U}
  - {name: GLOBAL, macro: _PAGE_GLOBAL, letter: G, typical: true}
  - {name: ACCESSED, macro: _PAGE_ACCESSED, letter: A, typical: true}
  - {name: DIRTY, macro: _PAGE_DIRTY, letter: D, typical: true}
  - {name: SPECIAL, macro: _PAGE_SPECIAL}
  - {name: DEVMAP, macro: _PAGE_DEVMAP}
  - {name: NAPOT, macro: _PAGE_NAPOT}
  - {name: MEMORY_TYPE, macro: _PAGE_MTMASK_SVPBMT}
frame_mask: _PAGE_PFN_MASK

# pgtable-bits.h: _PAGE_PROT_NONE is _PAGE_GLOBAL, "set on not-present pages".
present_flag: PRESENT
alias_flag: GLOBAL
alias_macros: [_PAGE_PROT_NONE]
alias_value: pgprot_val(PAGE_NONE)

# The first two are the overlay's, for the two ways to encode a memory type.
machine_variables: [pteflow_has_svpbmt, pteflow_has_thead_types, pteflow_extensions, pgtable_l4_enabled, pgtable_l5_enabled]
facts:
  - name: STRICT_RWX
    test: IS_ENABLED(CONFIG_STRICT_KERNEL_RWX)

properties:
  # The privileged specification reserves W without R, and without R, W and X it is a table.
  - name: legal
    is: >
      !pxx_present(entry) ||
      (pxx_val(entry) & (_PAGE_PRESENT | _PAGE_PROT_NONE) &&
       (pxx_val(entry) & _PAGE_READ || (pxx_val(entry) & (_PAGE_WRITE | _PAGE_EXEC)) == _PAGE_EXEC))
    called: whether the encoding is legal
  # pte_pfn() gets the frame of a NAPOT entry by a subtraction, which is not followed bit by bit.
  - name: frame
    is: ["pxx_present(entry) ? pxx_val(entry) & (_PAGE_PFN_MASK | (_PAGE_NAPOT & ~_PAGE_MTMASK)) : 0", "pxx_present(entry) ? pxx_pfn(entry) : 0"]
    called: the frame
  - {name: valid, is: pxx_val(entry) & _PAGE_PRESENT, called: _PAGE_PRESENT}
  - {name: cache_type, is: ["pxx_present(entry) ? pxx_val(entry) & _PAGE_MTMASK_SVPBMT : 0", "0"], called: the memory type}
  - {name: key, is: "0", called: the protection key}
  - {name: user, is: pxx_present(entry) && pxx_val(entry) & _PAGE_USER, called: _PAGE_USER}
  - {name: executable, is: pxx_present(entry) && pxx_val(entry) & _PAGE_EXEC, called: the right to execute}

# Every other address space, EFI's included, is switched to and from.
kernel_spaces: [init_mm]

entries:
  - assume: (private || in.guest) -> !(entry.PRESENT && entry.GLOBAL)
    reason: private-global holds for every store.
  - assume: slot -> entry.PRESENT || entry.GLOBAL
    reason: Every protection of a process is present or PAGE_NONE.

leaves:
  - names: [riscv_has_extension_likely, riscv_has_extension_unlikely]
    code: >
      extern unsigned char pteflow_extensions[256];
      bool LEAF(unsigned long number) { return pteflow_extensions[number] & 1; }
    reason: A jump that is patched according to the CPU's extensions.
  - names: atomic_long_xchg
    code: long LEAF(long *p, long value) { long was = *p; *p = value; return was; }
    reason: Assembly, with which entries are exchanged.
  - names: atomic_long_and
    code: void LEAF(long mask, long *p) { *p &= mask; }
    reason: Assembly, with which entries are changed.
  - names: atomic_long_or
    code: void LEAF(long mask, long *p) { *p |= mask; }
    reason: Likewise.

contexts:
  - name: fixmap
    area: fixmap
    functions: __set_fixmap
    reason: Slots at addresses that are fixed at compile time.
  - name: firmware
    area: efi
    files: 'arch/riscv/kernel/efi\.c'
    reason: EFI's own address space. Firmware code may write to itself, and says so in its memory map.
  - name: guest
    area: guest
    files: 'arch/riscv/kvm/.*'
    reason: The G-stage tables of one virtual machine.
  - name: boot_tables
    area: boot-tables
    functions: [setup_vm, set_satp_mode]
    reason: These tables only get the MMU going, and setup_vm_final() replaces them.
  - name: image
    area: kernel-image
    functions: create_kernel_page_table
    reason: The kernel's text and data.
  - name: direct_map
    area: direct-map
    functions: ['create_linear_mapping_\w+', '__split_linear_mapping_\w+', 'set_direct_map_\w+']
    reason: The linear mapping of all memory.
  - name: transition
    files: 'arch/riscv/kernel/hibernate\.c'
    reason: A writable copy of the kernel's tables, in use only while resuming replaces the kernel.
  - name: make_executable_or_writable
    functions: [set_memory_x, set_memory_rw]
    reason: Each adds one right, and its caller must have taken the other away.

helpers:
  - name: final_rights
    functions: pgprot_from_va
    reason: Gives each part of the image its rights. Without it, the image is mapped in the boot tables.

definitions:
  - name: for_boot
    is: in.boot_tables || (in.image && !via.final_rights)
  # pgtable-bits.h: "when all of R/W/X are zero, the PTE is a pointer to the next level".
  - name: leaf
    is: new.READ || new.WRITE || new.EXEC
  - name: global
    is: new.PRESENT && new.GLOBAL
  # The tables themselves are reached through the kernel's fixmap.
  - name: efi
    is: in.firmware && !in.fixmap
  - name: own_space
    is: private || efi || in.guest
  - name: in_kernel_space
    is: "!own_space"
  # A NAPOT range is changed as a whole.
  - name: given_single
    is: "!given.NAPOT"
  - name: given_readable
    is: given.READ
  # mmap() adds VM_READ to VM_WRITE, which leaves that row to the encoding of a shadow stack.
  - name: shadow_stack_row
    is: space.writable && !space.readable && !space.runnable && !space.shared && new.WRITE && !new.READ
  - name: can_forbid_running
    is: "true"
  - name: can_hide_code
    is: "!true"
  - name: stays_present
    is: derived && old.PRESENT && new.PRESENT

# The map. A change that leaves the bit alone says nothing.
makes_global: global && !(derived && old.GLOBAL)
makes_local: new.PRESENT && leaf && !new.GLOBAL && !(derived && !old.GLOBAL)
map_machines:
  - {name: all, is: "true", description: RISC-V has no page-table isolation.}
areas:
  - {name: user, description: The memory of a process., user_visible: true}
  - {name: efi, description: The address space of EFI's runtime services.}
  - {name: guest, description: The physical memory of a virtual machine.}
  - {name: direct-map, description: All physical memory.}
  - {name: vmalloc, description: "vmalloc(), vmap(), ioremap() and modules."}
  - {name: vmemmap, description: The array of struct page.}
  - {name: kernel-image, description: The kernel's text and data.}
  - {name: fixmap, description: Pages at addresses that are fixed at compile time.}

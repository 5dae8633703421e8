# What the source of an arm64 kernel cannot tell, besides common.yaml. docs/rules.md describes the keys.
# Bit meanings: arch/arm64/include/asm/pgtable-hwdef.h for the hardware's, pgtable-prot.h for Linux's.
model: arm64
kbuild_arch: arm64
target: aarch64-linux-gnu
# Linked on their own, or with a prefix to their names.
images: [arch/arm64/kvm/hyp/nvhe/]

types:
  - {role: protection, names: [ptval_t, ptdesc_t]}

vocabulary:
  - 'P(?:TE|MD_SECT)_(?:VALID|PRESENT_INVALID|NG|USER|RDONLY|WRITE|[PU]XN)'
  - 'PROT_(?:DEFAULT|NORMAL|DEVICE|SECT)\w*'

flags:
  - {name: VALID, macro: PTE_VALID, letter: V, typical: true}
  # "Level 3 descriptor": set in a page and in a table, clear in a block.
  - {name: TABLE, macro: PTE_TABLE_BIT & ~PTE_VALID}
  - {name: USER, macro: PTE_USER, letter: USR}
  - {name: RDONLY, macro: PTE_RDONLY, letter: RO}
  - {name: AF, macro: PTE_AF, letter: AF, typical: true}
  # "nG": a translation is global unless it has this bit.
  - {name: NG, macro: PTE_NG, letter: nG, typical: true}
  # "same as DBM": the CPU may clear RDONLY by itself (pgtable.h, "PTE bits configuration").
  - {name: WRITE, macro: PTE_WRITE, letter: W, typical: true}
  - {name: PXN, macro: PTE_PXN, letter: PXN, typical: true}
  - {name: UXN, macro: PTE_UXN, letter: UXN, typical: true}
  - {name: GP, macro: PTE_GP}
  - {name: CONT, macro: PTE_CONT}
  - {name: DIRTY, macro: PTE_DIRTY}
  - {name: SPECIAL, macro: PTE_SPECIAL}
  - {name: DEVMAP, macro: PTE_DEVMAP}
  - {name: MEMORY_TYPE, macro: PTE_ATTRINDX_MASK}
  - {name: UFFD_WP, macro: PTE_UFFD_WP}
  - {name: PRESENT_INVALID, macro: PTE_PRESENT_INVALID}
frame_mask: PTE_ADDR_LOW

# pgtable-prot.h: PTE_PRESENT_INVALID is the bit of nG, "only when !PTE_VALID".
present_flag: VALID
alias_flag: NG
alias_macros: [PTE_PRESENT_INVALID]
alias_value: pgprot_val(PAGE_NONE)
# It is ORed into entries that have nG already.
alias_prevails: true

machine_variables: [arm64_use_ng_mappings, rodata_enabled, pteflow_capabilities]
facts:
  # kernel/cpufeature.c: set once KPTI is known to be needed. kpti_install_ng_mappings() then adds
  # nG to what was mapped before.
  - name: KPTI
    test: arm64_use_ng_mappings
  # False with rodata=off, which asks for writable text.
  - name: RODATA
    test: rodata_enabled
  # Guarded control stacks. Such a CPU takes an entry's rights from the tables PIE_E0 and PIE_E1.
  - name: GCS
    test: [system_supports_gcs(), "0"]
  # Enhanced PAN keeps the kernel from reading a page that user code can only run.
  - name: EPAN
    test: [cpus_have_cap(ARM64_HAS_EPAN), "0"]

properties:
  # pgtable.h, "PTE bits configuration": RDONLY is clear only in a writable entry, and in every
  # writable one that is dirty. Above the lowest level, a page lacks the table bit.
  - name: legal
    is: >
      !pxx_present(entry) ||
      ((pxx_val(entry) & PTE_RDONLY ? ~pxx_val(entry) & (PTE_WRITE | PTE_DIRTY) : pxx_val(entry) & PTE_WRITE) &&
       (__builtin_types_compatible_p(pxx_t, pte_t) || !(pxx_val(entry) & PTE_TABLE_BIT & ~PTE_VALID)))
    called: whether the encoding is legal
  - {name: frame, is: "pxx_present(entry) ? pxx_pfn(entry) : 0", called: the frame}
  - {name: valid, is: pxx_val(entry) & PTE_VALID, called: PTE_VALID}
  - {name: key, is: ["pxx_present(entry) ? pxx_val(entry) & PTE_PO_IDX_MASK : 0", "0"], called: the protection key}
  - {name: user, is: pxx_present(entry) && pxx_val(entry) & PTE_USER, called: PTE_USER}
  - {name: executable, is: pxx_present(entry) && !(pxx_val(entry) & PTE_UXN), called: the right to execute}
  - {name: cache_type, is: "pxx_present(entry) ? pxx_val(entry) & PTE_ATTRINDX_MASK : 0", called: the memory type}

# Every other address space, EFI's included, is loaded into TTBR0 with an ASID of its own.
kernel_spaces: [init_mm]

entries:
  - assume: private && entry.VALID -> entry.NG
    reason: private-global holds for every store.
  - assume: slot -> entry.NG && (entry.PXN || (GCS && entry.USER && entry.UXN))
    reason: Every protection of a process has both, PAGE_NONE included, but for that of a guarded stack.
  - assume: slot -> (entry.RDONLY || entry.WRITE || (GCS && entry.USER && entry.UXN)) && !(entry.WRITE && entry.DIRTY && entry.RDONLY)
    reason: dirty-state holds for every store.
  - assume: slot -> !entry.UFFD_WP
    reason: The mark is set in single entries.
  - assume: "!private && KPTI && !entry.empty -> entry.NG"
    reason: unfiltered-global holds for every store, and an invalid kernel entry was valid before.

leaves:
  - names: __phys_to_pte_val
    code: pteval_t LEAF(phys_addr_t address) { return address & PTE_ADDR_LOW; }
    reason: With 52-bit addresses, the top bits move to where no flag that the rules test is.
  - names: __pte_to_phys
    code: phys_addr_t LEAF(pte_t entry) { return pte_val(entry) & PTE_ADDR_LOW; }
    reason: Likewise.
  - names: [cpus_have_cap, alternative_has_cap_likely, alternative_has_cap_unlikely, alternative_has_feature_likely,
            alternative_has_feature_unlikely, __cpus_have_const_cap]
    code: >
      extern unsigned char pteflow_capabilities[256];
      bool LEAF(unsigned int number) { return pteflow_capabilities[number] & 1; }
    reason: A bitmap that the boot fills, or a jump that is patched according to it.
  - names: system_supports_gcs
    code: "extern unsigned char pteflow_capabilities[256]; bool LEAF(void) { return IS_ENABLED(CONFIG_ARM64_GCS) && pteflow_capabilities[255] & 1; }"
    reason: Likewise.
  - names: arm64_test_sw_feature_override
    code: >
      bool pteflow_is_overridden(int feature);
      bool LEAF(int feature) {
      return feature == ARM64_SW_FEATURE_OVERRIDE_RODATA_OFF ? !rodata_enabled : pteflow_is_overridden(feature); }
    reason: The early code reads rodata=off from the command line by itself.

contexts:
  - name: trampoline
    area: entry-trampoline
    functions: map_entry_trampoline
    reason: The one text that stays mapped while user code runs, at the same address in both tables.
  - name: fixmap
    area: fixmap
    functions: [__set_fixmap, fixmap_remap_fdt]
    reason: Slots at addresses that are fixed at compile time.
  - name: firmware
    area: efi
    files: 'arch/arm64/kernel/efi\.c'
    reason: EFI's own address space. Firmware code may write to itself, and says so in its memory map.
  - name: identity
    area: identity-map
    functions: [create_idmap, create_init_idmap, map_fdt]
    reason: The code that turns the MMU on, or changes its tables, runs from here.
  - name: image
    area: kernel-image
    functions: [map_kernel, map_kernel_segment, mark_rodata_ro]
    reason: The kernel's text and data.
  - name: direct_map
    area: direct-map
    functions: [__map_memblock, mark_linear_text_alias_ro, arch_add_memory, 'set_direct_map_\w+']
    reason: The linear mapping of all memory.
  - name: any_level
    functions: map_range
    reason: Stores the entries of every level through a pte_t.
  - name: transition
    files: 'arch/arm64/mm/trans_pgd\.c'
    reason: A writable copy of the linear map, in use only while kexec or resuming replaces the kernel.
  - name: attributes
    functions: [change_page_range, 'pageattr_p(ud|md|te)_entry']
    reason: Changes existing kernel mappings for all of set_memory_*(). It excuses nothing, and is there for your own rules.
  - name: make_executable_or_writable
    functions: [set_memory_x, set_memory_rw, set_direct_map_default_noflush]
    reason: Each adds one right, and its caller must have taken the other away.

helpers:
  - name: swap_encoding
    functions: [swp_entry_to_pte, swp_entry_to_pmd]
    reason: What these give is a swap entry, whose bits are no flags.

definitions:
  # A table has no access flag, and every kernel page has.
  - name: leaf
    is: "!level.top && (!new.TABLE || (level.pte && (new.AF || !in.any_level)))"
  - name: global
    is: new.VALID && leaf && !new.NG
  # The tables themselves are reached through the kernel's fixmap.
  - name: efi
    is: in.firmware && !in.fixmap
  - name: own_space
    is: private || efi
  - name: stays_valid
    is: derived && old.VALID && new.VALID
  - name: writable
    is: new.WRITE || !new.RDONLY
  # These bits are then only an index, under which the kernel has no rights at all.
  - name: guarded_stack
    is: GCS && new.USER && new.UXN
  - name: in_kernel_space
    is: "!own_space"
  # What the helpers make of a process's entry is for helper-law to prove.
  - name: sets_dirty_state
    is: >
      new.VALID && (leaf || saved) && !guarded_stack && !in.transition &&
      !(derived && (private || saved || ((old.RDONLY == old.WRITE) && (old.DIRTY || !old.WRITE))))
  # A contiguous range is changed as a whole.
  - name: given_single
    is: "!given.CONT"
  - name: given_readable
    is: "true"
  - name: shadow_stack_row
    is: "!true"
  - name: can_forbid_running
    is: "true"
  - name: can_hide_code
    is: EPAN
  - name: was_writable
    is: derived && (old.WRITE || !old.RDONLY)

# The map. A change that leaves the bit alone says nothing.
makes_global: global && !(derived && !old.NG)
makes_local: new.VALID && leaf && new.NG && !(derived && old.NG)
map_machines:
  - {name: no-kpti, is: "!KPTI", description: No page-table isolation.}
  - {name: kpti, is: KPTI, description: The kernel is unmapped while user code runs.}
areas:
  - {name: user, description: The memory of a process., user_visible: true}
  - {name: efi, description: The address space of EFI's runtime services.}
  - {name: direct-map, description: All physical memory.}
  - {name: vmalloc, description: "vmalloc(), vmap(), ioremap() and modules."}
  - {name: vmemmap, description: The array of struct page.}
  - {name: kernel-image, description: The kernel's text and data.}
  - {name: entry-trampoline, description: The exception vectors under KPTI., user_visible: true}
  - {name: fixmap, description: Pages at addresses that are fixed at compile time.}
  - {name: identity-map, description: The code that turns the MMU on.}

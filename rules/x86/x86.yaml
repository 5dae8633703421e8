# What the source of an x86 kernel cannot tell, besides common.yaml. docs/rules.md describes the keys.
# Bit meanings: Intel SDM volume 3, chapter "Paging", and arch/x86/include/asm/pgtable_types.h.
model: x86
kbuild_arch: x86
target: x86_64-linux-gnu
extra_targets: [arch/x86/boot/compressed/vmlinux]
# Linked on their own, so their names are not the kernel's.
images: [arch/x86/boot/compressed/, arch/x86/realmode/rm, arch/x86/purgatory]

# A file that has one of these words is parsed. Others are parsed when flags lead into them.
vocabulary:
  - '\w+_pte_mask'

prelude: [asm/desc.h]

flags:
  - {name: PRESENT, macro: _PAGE_PRESENT, letter: P, typical: true}
  - {name: RW, macro: _PAGE_RW, letter: RW, typical: true}
  - {name: USER, macro: _PAGE_USER, letter: US}
  - {name: PWT, macro: _PAGE_PWT, letter: PWT}
  - {name: PCD, macro: _PAGE_PCD, letter: PCD}
  - {name: ACCESSED, macro: _PAGE_ACCESSED, letter: A, typical: true}
  - {name: DIRTY, macro: _PAGE_DIRTY, letter: D, typical: true}
  - {name: PSE, macro: _PAGE_PSE, letter: PSE}
  - {name: GLOBAL, macro: _PAGE_GLOBAL, letter: G, typical: true}
  - {name: NX, macro: _PAGE_NX, letter: NX, typical: true}
  - {name: PAT, macro: _PAGE_PAT}
  - {name: PAT_LARGE, macro: _PAGE_PAT_LARGE}
  - {name: SPECIAL, macro: _PAGE_SPECIAL}
  - {name: SOFT_DIRTY, macro: _PAGE_SOFT_DIRTY}
  - {name: UFFD_WP, macro: _PAGE_UFFD_WP}
  - {name: DEVMAP, macro: _PAGE_DEVMAP}
  - {name: SAVED_DIRTY, macro: _PAGE_SAVED_DIRTY}
  - {name: PKEY, macro: _PAGE_PKEY_MASK}
frame_mask: PTE_PFN_MASK

# Without PRESENT, the bit of GLOBAL means PROTNONE. PAGE_NONE means that however it is spelled.
present_flag: PRESENT
alias_flag: GLOBAL
alias_macros: [_PAGE_PROTNONE, _PAGE_BIT_PROTNONE]
alias_value: pgprot_val(PAGE_NONE)

machine_variables: [boot_cpu_data, sme_me_mask, cc_mask, pteflow_encryption, __pgtable_l5_enabled]
facts:
  - name: PGE
    test: boot_cpu_has(X86_FEATURE_PGE)
    also: [static_cpu_has(X86_FEATURE_PGE), cpu_feature_enabled(X86_FEATURE_PGE)]
  - name: PTI
    test: cpu_feature_enabled(X86_FEATURE_PTI)
    also: [static_cpu_has(X86_FEATURE_PTI), boot_cpu_has(X86_FEATURE_PTI)]
    decided_in: pti_check_boottime_disable
  - name: PCID
    test: cpu_feature_enabled(X86_FEATURE_PCID)
  - name: NX
    test: _PAGE_NX && boot_cpu_has(X86_FEATURE_NX)
  - name: XENPV
    test: IS_ENABLED(CONFIG_XEN_PV) && boot_cpu_has(X86_FEATURE_XENPV)
  - name: X86_64
    test: IS_ENABLED(CONFIG_X86_64)
  - name: INVERTS_FRAMES
    test: sizeof(protnone_mask(0)) == sizeof(pteval_t)
  - name: SHADOW_STACKS
    test: IS_ENABLED(CONFIG_X86_64) && _PAGE_SAVED_DIRTY
machines:
  - assume: XENPV -> !PTI && !PGE
    reason: A PV guest runs in ring 3 and has PGE hidden from it, and PTI is switched off there.
  - assume: PCID -> PGE
    reason: setup_pcid() takes PCID away from a CPU that has no PGE.
  - assume: in.xen_pv -> XENPV
    reason: Only a PV guest installs these paravirt operations.

properties:
  # Read-only and dirty is a shadow stack, in a kernel that has them.
  - name: legal
    is:
      - "!_PAGE_SAVED_DIRTY || !pxx_present(entry) || (pxx_val(entry) & (_PAGE_RW | _PAGE_DIRTY)) != _PAGE_DIRTY"
      - "1"
    called: whether the encoding is legal
  - {name: frame, is: "pxx_present(entry) ? pxx_pfn(entry) : 0", called: the frame}
  - {name: valid, is: pxx_val(entry) & _PAGE_PRESENT, called: _PAGE_PRESENT}
  - {name: user, is: pxx_present(entry) && pxx_val(entry) & _PAGE_USER, called: _PAGE_USER}
  - {name: executable, is: pxx_present(entry) && !(pxx_val(entry) & _PAGE_NX), called: the right to execute}
  - {name: cache_type, is: "pxx_present(entry) ? pxx_val(entry) & (_PAGE_PWT | _PAGE_PCD | _PAGE_PAT) : 0", called: the cache type}
  - {name: encryption, is: ["pxx_present(entry) ? pxx_val(entry) & (cc_mask | _PAGE_ENC) : 0", "pxx_present(entry) ? pxx_val(entry) & _PAGE_ENC : 0"], called: the encryption bit}
  - {name: key, is: "pxx_present(entry) ? pxx_val(entry) & _PAGE_PKEY_MASK : 0", called: the protection key}

state:
  - {name: supported, variable: __supported_pte_mask}
  - {name: default, variable: __default_kernel_pte_mask}
# Users rely on these to have passed the default mask.
filtered_macros: 'PAGE_KERNEL\w*'
boot_entries:
  - {function: x86_64_start_kernel, when: "!XENPV"}
  - {function: i386_start_kernel, when: "!XENPV"}
  - {function: xen_start_kernel, when: XENPV}
boot_ends: [rest_init, arch_call_rest_init]
boot_sections: [__init, __head]

# Every other address space belongs to one process, or is borrowed for a moment.
kernel_spaces: [init_mm, efi_mm]

# The overlay of asm/paravirt_types.h judges each call through these as a store.
store_hooks: [pv_mmu_ops.set_pte, pv_mmu_ops.set_pte_at, pv_mmu_ops.set_pte_atomic, pv_mmu_ops.set_pmd, pv_mmu_ops.set_pud, pv_mmu_ops.set_p4d, pv_mmu_ops.set_pgd]

entries:
  - assume: "private -> !(entry.PRESENT && entry.GLOBAL)"
    reason: private-global holds for every store.
  - assume: entry.PRESENT || !private -> (entry.GLOBAL -> PGE) && (entry.NX -> NX)
    reason: >
      unsupported-bit holds for every store. A kernel entry that is not present was present before;
      a user one may be a swap entry.
  - assume: entry.GLOBAL || entry.PSE -> (entry.NX -> NX)
    reason: A swap entry has neither bit, so this one was made from a present one.
  - assume: private && (level.pmd || level.pud) && !from.pte && entry.GLOBAL -> entry.PSE
    reason: Only a page can be PROT_NONE, and not a table.
  - assume: entry.PRESENT && entry.GLOBAL -> supported.GLOBAL
    reason: Likewise, for a tree in which PTI takes GLOBAL out of the supported mask.
  - assume: "!private && !entry.empty -> entry.ACCESSED"
    reason: Every kernel protection has ACCESSED, so a live kernel entry has more flags than PRESENT.
  - assume: slot -> entry.ACCESSED && (entry.PRESENT || entry.GLOBAL) && (entry.DIRTY -> entry.RW)
    reason: Every protection of a process has ACCESSED, is present or PAGE_NONE, and is no shadow stack's.
  - assume: slot -> !entry.UFFD_WP
    reason: The mark is set in single entries.

assembly_flags: ['_PAGE_[A-Z]\w*', '_KERNPG_TABLE\w*', '__PAGE_KERNEL\w*', 'P[A-Z]{2}_IDENT_ATTR']
assembly:
  - files: [arch/x86/kernel/head_64.S, arch/x86/boot/compressed/head_64.S]
    built_if: IS_ENABLED(CONFIG_X86_64)
    type: pmdval_t
  - files: arch/x86/kernel/head_32.S
    built_if: IS_ENABLED(CONFIG_X86_32)
    type: pmdval_t
  - files: arch/x86/platform/pvh/head.S
    built_if: IS_ENABLED(CONFIG_PVH)
    type: pmdval_t

leaves:
  - names: __static_cpu_has
    only_assembly: true
    code: bool LEAF(u16 bit) { return boot_cpu_data.x86_capability[bit / 32] >> bit % 32 & 1; }
    reason: A jump that is patched according to the CPU feature.
  - names: [variable_test_bit, constant_test_bit]
    code: bool LEAF(unsigned long n, const unsigned long *p) { return p[n / BITS_PER_LONG] >> n % BITS_PER_LONG & 1; }
    reason: Assembly.
  - names: [rip_rel_ptr, fixup_pointer, fixup_long, fixup_int]
    code: void *LEAF(void *p) { return p; }
    reason: The same object, at the address from which the kernel runs before it is mapped.

  # On 64-bit, the overlay of asm/paravirt_types.h makes these readable.
  - names: [set_pte, set_pte_atomic]
    only_assembly: true
    code: void LEAF(pte_t *p, pte_t entry) { *p = entry; }
    reason: A paravirt call on 32-bit, before Linux 5.9.
  - names: set_pmd
    only_assembly: true
    code: void LEAF(pmd_t *p, pmd_t entry) { *p = entry; }
    reason: Likewise.
  - names: set_pud
    only_assembly: true
    code: void LEAF(pud_t *p, pud_t entry) { native_set_pud(p, entry); }
    reason: Likewise.
  - names: set_pte_at
    only_assembly: true
    code: void LEAF(struct mm_struct *mm, unsigned long address, pte_t *p, pte_t entry) { *p = entry; }
    reason: Likewise.
  - names: ptep_modify_prot_start
    only_assembly: true
    code: pte_t LEAF(struct vm_area_struct *vma, unsigned long address, pte_t *p) { return native_ptep_get_and_clear(p); }
    reason: A paravirt call.
  - names: set_64bit
    code: void LEAF(u64 *p, u64 value) { *p = value; }
    reason: Assembly on 32-bit.
  - {names: __pte, only_assembly: true, code: "pte_t LEAF(pteval_t v) { return native_make_pte(v); }", reason: "A paravirt call on 32-bit, which changes only the frame."}
  - {names: __pmd, only_assembly: true, code: "pmd_t LEAF(pmdval_t v) { return native_make_pmd(v); }", reason: Likewise.}
  - {names: __pgd, only_assembly: true, code: "pgd_t LEAF(pgdval_t v) { return native_make_pgd(v); }", reason: Likewise.}
  - {names: pte_val, only_assembly: true, code: "pteval_t LEAF(pte_t e) { return native_pte_val(e); }", reason: Likewise.}
  - {names: pmd_val, only_assembly: true, code: "pmdval_t LEAF(pmd_t e) { return native_pmd_val(e); }", reason: Likewise.}
  - {names: pgd_val, only_assembly: true, code: "pgdval_t LEAF(pgd_t e) { return native_pgd_val(e); }", reason: Likewise.}

  - names: cc_mask
    code: >
      extern unsigned char pteflow_encryption;
      u64 LEAF(void) {
      bool is_built = pteflow_encryption & 2 ? IS_ENABLED(CONFIG_AMD_MEM_ENCRYPT) : IS_ENABLED(CONFIG_INTEL_TDX_GUEST);
      return pteflow_encryption & 1 && is_built ? 1ULL << 47 : 0; }
    reason: Zero, or one high bit of an entry that CPUID names. Which one makes no difference.
  - names: sme_me_mask
    code: "extern unsigned char pteflow_encryption; u64 LEAF(void) { return (pteflow_encryption & 3) == 3 ? 1ULL << 47 : 0; }"
    reason: The same bit, on an AMD machine.
  - names: physical_mask
    code: >
      extern unsigned char pteflow_encryption;
      phys_addr_t LEAF(void) {
      bool is_built = pteflow_encryption & 2 ? IS_ENABLED(CONFIG_AMD_MEM_ENCRYPT) : IS_ENABLED(CONFIG_INTEL_TDX_GUEST);
      return ((1ULL << __PHYSICAL_MASK_SHIFT) - 1) & ~(pteflow_encryption & 1 && is_built ? 1ULL << 47 : 0); }
    reason: The boot takes that bit out of the frame.

contexts:
  - name: entry_area
    area: cpu-entry-area
    functions: cea_set_pte
    reason: Both sets of page tables map the CPU entry area through the same entries.
  - name: espfix
    area: espfix
    functions: init_espfix_ap
    reason: Both sets of page tables map the espfix stacks through the same entries.
  - name: clone
    area: kernel-image
    functions: pti_clone_pgtable
    reason: Copies kernel entries into the user page tables. image-global checks the ranges that it is given.
  - name: ldt
    area: ldt
    functions: map_ldt_struct
    reason: The user page tables map it too, but it belongs to one process.
  - name: temporary_mm
    area: temporary-mm
    functions: __text_poke
    reason: An address space that is borrowed while text is patched.
  - name: direct_map
    area: direct-map
    functions: [kernel_physical_mapping_init, __kernel_physical_mapping_init, __set_pages_p, __set_pages_np, kfence_protect_page]
    reason: The linear mapping of all memory.
  - name: vmalloc
    area: vmalloc
    functions: ['(vmap|ioremap)_(pages_)?(pte|pmd|pud|p4d)_range', vmap_pfn_apply]
    reason: vmalloc(), vmap(), ioremap() and modules all map through these.
  - name: vmemmap
    area: vmemmap
    functions: 'vmemmap_\w+'
    reason: The array of struct page.
  - name: fixmap
    area: fixmap
    functions: [__native_set_fixmap, xen_set_fixmap]
    reason: Slots at addresses that are fixed at compile time.
  - name: early_fixmap
    area: early-fixmap
    functions: __early_set_fixmap
    reason: These mappings are gone before the first process runs.
  - name: decompressor
    area: decompressor
    files: 'arch/x86/boot/compressed/.*'
    reason: Its tables are dropped before the kernel starts, and it runs with neither PTI nor CR4.PGE.
  - name: image_tables
    area: kernel-image
    functions: level2_kernel_pgt
    reason: The static table that maps the image.
  - name: boot_tables
    area: boot-tables
    files: '.*\.S'
    reason: They are laid down before any feature is known. pti_init() and mark_rodata_ro() narrow them.
  - name: xen_pv
    files: 'arch/x86/xen/\w+_pv\.c'
    reason: Code for Xen PV guests.
  - name: identity
    area: identity-map
    functions: kernel_ident_mapping_init
    reason: These tables are loaded only for kexec, for resuming and for parking a CPU.
  - name: attributes
    functions: __change_page_attr_set_clr
    reason: Changes existing kernel mappings for all of set_memory_*().
  - name: alias
    functions: cpa_process_alias
    reason: Repeats such a change on the page's other mapping, in the direct map or the image.
  - name: startup
    functions: [__startup_64, __early_make_pgtable, mk_early_pgtbl_32]
    reason: >
      These work on the boot tables, which are replaced later. cleanup_highmap() zeroes what the
      first unmaps, and the flags of the second get NX in assembly.
  - name: large_as_pte
    functions: __set_pmd_pte
    reason: Stores a PMD or PUD through a pte_t.
  - name: make_executable_or_writable
    functions: [set_memory_x, set_memory_rw, __set_pages_p]
    reason: Each adds one right, and its caller must have taken the other away.
  - name: change_rights
    functions: [set_memory_ro, set_memory_rw, set_memory_rox, set_memory_x, set_memory_nx]
    reason: These leave the cache type alone.
  - name: firmware
    functions: [kernel_map_pages_in_pgd, populate_pgd]
    reason: Fills the firmware's own page tables. Its code may write to itself.
  - name: trampoline
    functions:
      - relocate_restore_code
      - init_transition_pgtable
      - machine_kexec_page_table_set_one
      - resume_physical_mapping_init
      - set_up_temporary_text_mapping
      - map_tboot_pages
      - sme_populate_pgd
      - sme_populate_pgd_large
    reason: Runs a small stub from its own tables while the kernel is encrypted, replaced, parked or woken.
  - name: vsyscall
    functions: [map_vsyscall, set_vsyscall_pgtable_user_bits]
    reason: These map the one page at a kernel address that old programs call into.
  - name: make_global
    functions: set_memory_global
    reason: Setting GLOBAL is what it is for.
  - name: make_nonglobal
    functions: set_memory_nonglobal
    reason: Clearing GLOBAL is what it is for.

operations:
  - name: expose
    functions: [pti_clone_pgtable, set_memory_global]
    reason: What these are given can be read through Meltdown.
  - name: hide
    functions: set_memory_nonglobal
    reason: The image is mapped global at boot, and this takes that back.
  - name: unmap
    functions: [set_memory_np, set_memory_np_noalias]
    reason: Takes pages out of the kernel's page tables, and so out of their clones.
  - name: free
    functions: free_init_pages
    reason: Gives pages to the page allocator, and leaves the image's mapping of them in place.
  - name: start_isolation
    functions: pti_init
    reason: Runs before the first process, and must leave the image isolated.
  - name: free_image
    functions: free_kernel_image_pages
    reason: Gives gaps of the image to the page allocator, though they lie in the range that PTI clones.

helpers:
  - name: invalidation
    functions: [pmd_mkinvalid, pud_mkinvalid]
    reason: These keep PSE on purpose, so that a huge page is still known as one while it is changed.
  - name: fixed_rights
    functions: static_protections
    reason: >
      Keeps text executable and read-only data read-only, by address. Such a page has those rights
      already, which the analysis cannot tell.
  - name: pmd_flags
    functions: pmd_flags
    reason: Gives the flags of a PMD, in the format of a large page.
  - name: pud_flags
    functions: pud_flags
    reason: Gives the flags of a PUD. On 32-bit that is never a page, so the code that splits one is dead.

landmarks:
  - name: text
    symbols: [_text, _stext, _etext]
    reason: The bounds of all kernel text, as opposed to the entry text.
  - name: rodata
    symbols: ['__(start|end)_rodata\w*']
    reason: The bounds of read-only data, which PTI clones together with text.
  - name: data
    symbols: [_end, _sdata, _edata, _brk_end, '__bss_(start|stop)', '__brk_(base|limit)', '__init_(begin|end)']
    reason: A range that ends at one of these takes in writable data.

definitions:
  - name: leaf
    is: (level.pte && !in.large_as_pte) || ((level.pmd || level.pud || in.large_as_pte) && new.PSE)
  - name: global
    is: new.PRESENT && new.GLOBAL && leaf
  - name: shared
    is: in.entry_area || in.espfix || in.clone
  - name: before_features
    is: in.decompressor || in.boot_tables
  - name: stays_present
    is: derived && old.PRESENT && new.PRESENT && (X86_64 || !via.pud_flags)
  - name: short_lived
    is: before_features || in.startup
  - name: absent_with_pse
    is: >
      (level.pmd || level.pud || in.large_as_pte) && !private && !new.PRESENT && new.PSE &&
      !new.aliased && !(derived && !old.PRESENT && old.PSE) && !via.invalidation
  - name: exposes_frame
    # An entry whose only flag was PRESENT is not inverted either, but no live one is like that.
    is: >
      INVERTS_FRAMES && !level.top && !new.PRESENT && plain_frame &&
      (!derived || old.PRESENT || old.ACCESSED || old.PSE || old.GLOBAL) &&
      (!derived || new.RW || new.USER || new.ACCESSED || new.DIRTY || new.PSE || new.GLOBAL || new.NX)
  - name: writable_code
    # With noexec=off, older kernels do without NX on a CPU that has it.
    is: >
      NX && supported.NX && new.PRESENT && leaf && new.RW && !new.NX && !new.USER && !saved &&
      !(derived && old.RW && !old.NX)
  - name: may_be_writable_code
    # On 32-bit the direct map holds the kernel's text, which mark_rodata_ro() protects later.
    is: >
      short_lived || in.make_executable_or_writable || in.firmware || in.trampoline || in.identity ||
      (in.direct_map && !X86_64)
  - name: in_kernel_space
    is: "!private && !in.vsyscall && !short_lived"
  - name: given_single
    is: "true"
  - name: given_readable
    is: "true"
  - name: shadow_stack_row
    is: "!true"
  - name: can_forbid_running
    is: supported.NX && NX
  # Execute-only memory takes a protection key here, and keeps _PAGE_USER.
  - name: can_hide_code
    is: "!true"
  - name: on_image_only
    is: in.make_global || in.make_nonglobal

# The map. Without PGE the CPU ignores the bit. A change that leaves it alone says nothing.
makes_global: PGE && global && !(derived && old.GLOBAL)
makes_local: new.PRESENT && leaf && !(PGE && new.GLOBAL) && !(stays_present && !old.GLOBAL)
map_machines:
  - {name: no-pti, is: PGE && !PTI, description: No page-table isolation.}
  - {name: pti, is: PGE && PTI && PCID, description: "Isolation on a CPU with PCID, or with pti=on."}
  - {name: pti-no-pcid, is: PGE && PTI && !PCID, description: "Isolation on a CPU without PCID, with pti=auto."}
  - {name: no-pge, is: "!PGE && !XENPV", description: A CPU without global pages.}
  - {name: xen-pv, is: XENPV, description: A paravirtual Xen guest.}
areas:
  - {name: user, description: The memory of a process., user_visible: true}
  - {name: temporary-mm, description: The address space in which text is patched.}
  - {name: ldt, description: A process's local descriptor table., user_visible: true}
  - name: direct-map
    description: All physical memory, the kernel's text included.
    also: derived && in.attributes && (in.alias || !on_image_only)
  - name: vmalloc
    description: "vmalloc(), vmap(), ioremap() and modules."
    also: derived && in.attributes && !in.alias && !on_image_only
  - {name: vmemmap, description: The array of struct page.}
  - {name: cpu-entry-area, description: "Entry stacks, GDT, IDT and TSS.", user_visible: true}
  - {name: espfix, description: Stacks for returning to 16-bit segments., user_visible: true}
  - name: kernel-image
    description: The kernel's text and data. The user page tables map the entry text.
    user_visible: true
    also: derived && in.attributes
  - {name: fixmap, description: Pages at addresses that are fixed at compile time.}

rule: entry-kind
arch: [x86, arm64, riscv]
severity: error
summary: An accessor for present entries gets a swap entry, or the other way round.
description: |
  An entry that is not present holds a swap type and offset where a present one has its flags and
  frame, and keeps its marks in other bits. The accessor of the other format reads nonsense from it,
  or sets a bit of the offset. The kind is known from the tests on the way to the call, from how the
  entry was made, and from the other accessors that it goes to.
wrong: |
  pte = swp_entry_to_pte(entry);
  if (uffd_wp)
          pte = pte_mkuffd_wp(pte);
right: |
  pte = swp_entry_to_pte(entry);
  if (uffd_wp)
          pte = pte_swp_mkuffd_wp(pte);
fix: test pte_present() first, and use the pte_swp_*() accessors where it says no
checks:
  - at: accessor
    when: calls.present_accessor && !in.self_test
    never: given.present || !given.swap
    message: a swap entry goes to an accessor for present entries
    explain: given.present
    blame: store
  - at: accessor
    when: calls.swap_accessor
    never: "!given.present"
    message: a present entry goes to an accessor for swap entries
    explain: given.present
    blame: store
    fix: use the accessor without _swp_ where the entry is present
  - at: accessor
    when: calls.present_accessor && ((given.swap && also.swap_accessor) || (given.migration && also.swap_decoder))
    message: &both one entry is handled both as present and as a swap entry
    explain: given.present
    blame: store
  - at: accessor
    when: calls.present_accessor && also.swap_decoder
    never: given.present || !given.swap
    message: *both
    explain: given.present
    blame: store
  - at: accessor
    when: calls.present_accessor && from_table && given.migration && after.lock_entry
    message: an entry that was just locked may be a migration entry, and goes to an accessor for present ones
    explain: given.present
    blame: store
  - at: rebuild
    when: private && !saved && !in.hugetlb && new_swap && calls.swap_decoder && given.swap
    never: "!also.present_accessor"
    message: a swap entry is rebuilt from what the accessors for present entries read in it
    blame: store

rule: image-global
arch: x86
severity: error
summary: Under PTI, image data or freed image pages are exposed, or text is global against the policy.
description: |
  The boot tables map the whole kernel image global. Under PTI that has to be taken back. Only the
  entry text may then be global and cloned into the user page tables; on a CPU without PCID, also
  the other text and read-only data; never writable data, nor pages that the image has given back.
wrong: |
  pti_clone_pgtable((unsigned long)_text, (unsigned long)_end, level, false);
right: |
  if (pti_kernel_image_global_ok())
          pti_clone_pgtable((unsigned long)_text, (unsigned long)__end_rodata_aligned, level, false);
fix: keep the range within text and read-only data
checks:
  - at: call
    when: PTI && calls.expose && reaches.data
    message: range that is made global or cloned into the user page tables takes in writable data
  - at: call
    when: PTI && PCID && calls.expose && reaches.text
    message: kernel text is made global or cloned into the user page tables on a CPU with PCID
    fix: do this only where the policy allows global text, which is never with PCID
  - at: call
    when: PTI && !PCID && X86_64 && calls.free && (reaches.text || reaches.rodata)
    requires: default
    message: pages in the range that the user page tables share are freed, but stay mapped there
    fix: unmap the image's alias of the pages, as free_kernel_image_pages() does
  - at: return
    within: start_isolation
    requires: default
    when: PTI
    needs: calls.hide && reaches.text && reaches.data
    message: the kernel image, data included, can keep the _PAGE_GLOBAL of the boot tables under PTI
    fix: make the whole image non-global on every PTI machine, before parts of it are made global again
  - at: return
    within: free_image
    when: PTI && !PCID && X86_64
    needs: calls.unmap
    message: freed pages of the kernel image stay mapped in the range that the user page tables share
    fix: unmap the image's alias of the pages when PTI is on

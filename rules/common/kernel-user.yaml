rule: kernel-user
arch: [x86, arm64, riscv]
severity: error
summary: A page of the kernel's address space is made reachable from user mode.
description: |
  The kernel's half of the page tables is a part of every process's. A leaf there that has the user
  bit can be read, and perhaps written, by any program. The protections of processes, such as
  PAGE_SHARED and PAGE_READONLY, have that bit.
wrong: |
  vmap(pages, count, VM_MAP, PAGE_SHARED);
right: |
  vmap(pages, count, VM_MAP, PAGE_KERNEL);
fix: use PAGE_KERNEL or one of its kin
checks:
  - when: in_kernel_space && !in.self_test && !saved && new.leaf && new.user && !(derived && old.USER) && !(derived && old.empty)
    message: kernel mapping can be reached from user mode
    explain: new.USER

pgprot_val(prot) &= __supported_pte_mask;
return __pgprot(pgprot_val(prot) & __default_kernel_pte_mask);

return pgprot_nx(prot);

#pragma once

#define _PAGE_PRESENT 0x1
#define _PAGE_READ 0x2
#define _PAGE_WRITE 0x4
#define _PAGE_EXEC 0x8
#define _PAGE_USER 0x10
#define _PAGE_GLOBAL 0x20
#define _PAGE_ACCESSED 0x40
#define _PAGE_DIRTY 0x80
#define _PAGE_SPECIAL 0x100
#define _PAGE_SOFT 0x300
#define _PAGE_PROT_NONE _PAGE_GLOBAL

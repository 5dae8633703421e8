#pragma once

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef _Bool bool;
typedef u64 phys_addr_t;

enum { false, true };

#define NULL ((void *)0)
#define BITS_PER_LONG 64
#define __init __attribute__((section(".init.text")))

#define READ_ONCE(x) (*(const volatile __typeof__(x) *)&(x))
#define WRITE_ONCE(x, value) (*(volatile __typeof__(x) *)&(x) = (value))

/* An option that is on is defined as 1, and one that is off is not defined. */
#define IS_ENABLED(option) OPTION_IS(option)
#define OPTION_IS(value) SECOND_OF(OPTION_IS_##value, 0, 0)
#define OPTION_IS_1 0, 1
#define SECOND_OF(...) SECOND(__VA_ARGS__)
#define SECOND(first, second, ...) second

/* Assembly in a real kernel, so the model supplies their bodies. */
void set_bit(unsigned long n, unsigned long *words);
void clear_bit(unsigned long n, unsigned long *words);
bool test_and_clear_bit(unsigned long n, unsigned long *words);

#pragma once

#include <linux/types.h>

#define X86_FEATURE_PGE 13
#define X86_FEATURE_NX (32 + 20)
#define X86_FEATURE_PCID (64 + 17)
#define X86_FEATURE_PTI (96 + 11)
#define X86_FEATURE_XENPV (96 + 16)

struct cpuinfo_x86 {
    u32 x86_capability[4];
};

extern struct cpuinfo_x86 boot_cpu_data;

#define boot_cpu_has(bit) (boot_cpu_data.x86_capability[(bit) / 32] >> (bit) % 32 & 1)
#define cpu_feature_enabled(bit) boot_cpu_has(bit)

void setup_force_cpu_cap(unsigned int bit);

#pragma once

void start_kernel(void);
void setup_arch(void);
void rest_init(void);
void probe_nx(void);
void init_mem_mapping(void);
void pti_check_boottime_disable(void);
void pti_init(void);

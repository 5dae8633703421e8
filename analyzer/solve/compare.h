/* Some checks compare two entries as the code has read them, and give findings but no proofs. So
 * what may have changed memory in between is left aside. */
#pragma once

/* Decides a Query, as a job for bits_run(). */
void decide_comparison(void *data);

/* The tensor cores' m16n8k16 product of bf16 values. */
#ifndef SIM_MMA_H
#define SIM_MMA_H

#include "sim/calls.h"

/* Adds the product to each lane's sums. Every sum is made in the same order and rounded once, so
 * equal columns give equal bits. */
void mma_multiply(SimFragments *const lanes[SIM_LANES]);

#endif

/* What the host does to device memory: allocating, freeing, copying and filling. */
#ifndef SIM_TRANSFER_H
#define SIM_TRANSFER_H

#include "sim/calls.h"

/* Does the copy, or faults at `pc` if it would leave a buffer or has its sides mixed up. */
void transfer_run(const SimCopy *copy, const void *pc);

#endif

/* What the lanes of a warp do together: shuffles, votes, reductions, __syncwarp and mma.
 * `first` and `end` are the warp's threads in running.threads. */
#ifndef SIM_WARP_H
#define SIM_WARP_H

#include <stdbool.h>

/* Carries out each operation whose lanes have all arrived, and makes them ready. False if there is
 * none. */
bool warp_exchange(unsigned first, unsigned end);

/* Once no lane can run: a fault if any still waits for others of its warp. */
void warp_check_none_stuck(unsigned first, unsigned end);

#endif

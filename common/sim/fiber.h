/* Fibers: each simulated thread has its own stack, and they take turns on one real thread. */
#ifndef SIM_FIBER_H
#define SIM_FIBER_H

#include <setjmp.h>
#include <stdbool.h>

enum { FIBER_STACK_BYTES = 512 * 1024 }; /* as much local memory as a GPU gives a thread */

typedef struct {
    char *stack; /* its lowest address; NULL until the fiber first runs */
    bool paused; /* clear it to make the fiber start afresh */
    jmp_buf resume;
} Fiber;

/* Runs a fiber until it pauses. One that is not paused starts at `entry`, which never returns. */
void fiber_run(Fiber *fiber, void (*entry)(void));

/* From within the fiber: back to fiber_run()'s caller. */
void fiber_pause(Fiber *fiber);

#endif

/* The first fault, and the account of it. As on a GPU, every later call fails and no kernel runs,
 * until fault_take(). A program that never asks is told as it exits, with exit code 1. */
#ifndef SIM_FAULT_H
#define SIM_FAULT_H

#include "base/error.h"
#include "sim/counters.h"

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

/* Starts an account with its title. False if there is one already: then add nothing to it. */
bool fault_begin(const char *format, ...) PRINTF_LIKE(1);

/* A line of the account. `pc`, unless it is NULL, adds the source line that it returns to. */
void fault_add_line(const void *pc, const char *format, ...) PRINTF_LIKE(2);
void fault_add_thread(const void *pc, unsigned thread, uint64_t block, const char *format, ...)
    PRINTF_LIKE(4);
void fault_add_advice(const char *advice);

/* Lets the block run on, in case a better explanation turns up and withdraws this one. */
void fault_is_only_suspected(void);
void fault_withdraw_suspicion(void);

bool fault_happened(void);
bool fault_stops_launch(void);

/* Hands over the fault, or else the last failed runtime call, and forgets it. */
Status fault_take(Error *error);

/* "reads", "writes" and so on. */
const char *access_verb(AccessKind kind);

#endif

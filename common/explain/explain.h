/* What the simulator counted, put into words. All of it is about the launches since
 * explain_begin(); sim/counters.h has the same counts as numbers. */
#ifndef EXPLAIN_EXPLAIN_H
#define EXPLAIN_EXPLAIN_H

#include "base/error.h"

/* Forgets earlier launches. */
void explain_begin(void);

/* A line for each kernel: what a simulated report shows in place of a time. */
void explain_briefly(void);

/* --explain: each kernel, its heaviest source lines, a picture of one warp, and the waste. */
void explain_in_full(void);

/* --counters: appends a row for each kernel to the CSV file at `path`. */
Status explain_record(const char *path, const char *variant, const char *size, Error *error);

#endif

/* A progress line on stderr for long work. Silent unless stderr is a terminal. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *what;
    size_t total;
    double started_ms, drawn_ms;
    bool drawn;
} Progress;

Progress progress_begin(const char *what, size_t total);
/* Draws only once the work has lasted half a second. Call it from one thread. */
void progress_show(Progress *progress, size_t done);
void progress_end(Progress *progress);

#endif

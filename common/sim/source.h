/* From an address in the program to a line of a .cu file. addr2line reads the program's debugging
 * information, and the text was built into the program, so neither needs the checkout. */
#ifndef SIM_SOURCE_H
#define SIM_SOURCE_H

#include <stddef.h>

#define NO_SOURCE_LINE "no source line: addr2line is missing, or the program is stripped"

typedef struct {
    const char *path; /* NULL if the line is not known */
    int number;
    const char *text; /* without its indentation, and not ended by a zero */
    int length;
} SourceLine;

/* The line of the call that returns to each of `pcs`. Code from a helper in common/ belongs to the
 * line that called the helper. */
void source_lines(const void *const *pcs, size_t count, SourceLine *lines);

#endif

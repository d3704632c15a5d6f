/* What the counts show to be wasted. Whether it costs time, only a GPU can say. */
#ifndef EXPLAIN_WASTE_H
#define EXPLAIN_WASTE_H

#include "explain/lines.h"

void waste_report(const Lines *lines);

/* The line that is most worth a picture: the heaviest whose pattern is wasteful, or else the
 * heaviest in global or shared memory. NULL if there is none. */
const LineCounts *waste_worst_pattern(const Lines *lines);

#endif

/* One warp's request, drawn in text. */
#ifndef EXPLAIN_PICTURE_H
#define EXPLAIN_PICTURE_H

#include "sim/counters.h"

/* Draws the access's sample: its sectors if it is global, its banks if it is shared. */
void picture_draw(const AccessCounts *access);

#endif

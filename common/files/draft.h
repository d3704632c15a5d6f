/* An output file that appears whole or not at all: written aside, then renamed into place. */
#ifndef FILES_DRAFT_H
#define FILES_DRAFT_H

#include "base/error.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *path;      /* as the user gave it */
    char target[PATH_MAX]; /* with links followed */
    char aside[PATH_MAX];  /* the draft's own name, while it has one */
    bool direct;           /* a device or a pipe, which is written as it is */
    FILE *stream;
} Draft;

/* The absolute name of the file that writing to `path` would reach, whether or not it exists. */
Status path_resolve(const char *path, char target[PATH_MAX], Error *error);

/* Whether `path` is a device or a pipe. */
bool path_is_stream(const char *path);

/* In this order; then draft_discard(), come what may. Only the last one touches `path`. */
Status draft_begin(Draft *draft, const char *path, Error *error);
Status draft_finish(Draft *draft, Error *error);
Status draft_publish(Draft *draft, Error *error);

/* Takes a zeroed or a published draft too. */
void draft_discard(Draft *draft);

#endif

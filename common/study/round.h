/* One round of a study: the chosen variants, tried in order at one size. */
#ifndef STUDY_ROUND_H
#define STUDY_ROUND_H

#include "run/run.h"
#include "study/study.h"

enum { MAX_STUDY_VARIANTS = 64 };

typedef struct {
    const Run *run;
    const Study *study;
    bool chosen[MAX_STUDY_VARIANTS];
    bool by_name; /* the user named them, so to skip one is to fail */
    bool whole;
    const char *size;
} Round;

/* The position of the variant whose name is the first `length` bytes of `name`, or study->count. */
size_t find_variant(const Study *study, const char *name, size_t length);

/* Prints the table, or under --awkward one line. Rows are recorded only if none is wrong. */
Status round_run(const Round *round, Error *error);

#endif

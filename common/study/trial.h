/* Trying one variant: prepare it, run it, check it and time it. */
#ifndef STUDY_TRIAL_H
#define STUDY_TRIAL_H

#include "run/timing.h"
#include "study/check.h"

/* A problem that has been set up, and the task in hand. */
typedef struct {
    const Run *run;
    void *problem;
    Workspace workspace;
    Checker checker;
    bool timed;
} Bench;

typedef enum { TRIAL_RIGHT, TRIAL_WRONG, TRIAL_SKIPPED, TRIAL_YARDSTICK } Verdict;

typedef struct {
    const char *name, *about; /* no name: no trial */
    Verdict verdict;
    Error why;     /* if wrong or skipped */
    double error;  /* relative */
    Timing timing; /* of the whole task: already scaled */
    Profile profile;
} Trial;

/* Says in trial->why, and returns true, if the variant cannot run on this device at this size. */
bool trial_skips(const Bench *bench, const StudyVariant *variant, Trial *trial);

/* `rival` receives the variant's `in_turn_with`, if that was timed. A wrong result is a verdict.
 * Only what ends the whole run, such as a kernel fault, is a failure. */
Status trial_run(Bench *bench, const StudyVariant *variant, Trial *trial, Trial *rival);

/* Times a copy that moves as many bytes as the task must. */
Status trial_copy(Bench *bench, Trial *trial);

#endif

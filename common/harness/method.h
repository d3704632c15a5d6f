/* The run of a step from command line to exit code, whichever way it gets at the cube: resident on
 * the device (steps 01 to 10), in chunks on the host (00), or streamed (11). */
#ifndef HARNESS_METHOD_H
#define HARNESS_METHOD_H

#include "harness/task.h"
#include "run/timing.h"

typedef struct {
    const char *name, *about;
    bool too_coarse; /* the check is meant to reject it */
    bool partial;    /* a yardstick that leaves no result to check */
} VariantInfo;

enum { MAX_NOTES = 4 };

/* What a variant's run has to show, besides its result. */
typedef struct {
    Timing timing;
    Profile profile;
    double bytes, flops; /* the useful work; filled in for the whole job before `classify` */
    double floor_ms;     /* reading the cube once, or 0 */
    bool skipped;        /* set with STATUS_MACHINE if only this variant cannot take the shape */
    int note_count;
    struct {
        const char *label;
        char text[200];
    } notes[MAX_NOTES];
} Outcome;

/* Adds a line to the report. */
void outcome_note(Outcome *outcome, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

typedef Status (*Stage)(void *context, Task *task, int variant, Outcome *outcome, Error *error);

typedef struct {
    const Device *device; /* NULL: the host alone */
    int least_capability;
    int variant_count;
    const VariantInfo *variants; /* the first is the step itself */
    /* Runs a variant once and leaves its result in task->result, which arrives poisoned. On the
     * simulator it calls explain_begin() before the launches that count. */
    Stage classify;
    /* Times the variant that has just passed, and leaves the result of its last run, to be checked
     * again. Not called when simulating, or for --once and --awkward. May be NULL. */
    Stage measure;
    /* Lets go of whatever the two above hold, before the task is closed. May be NULL. */
    void (*release)(void *context);
    void *context;
} Method;

int method_main(int argc, char **argv, const Method *method);

/* Classifies, checks and, if `timed`, measures and checks again. Prints nothing. */
Status method_try(const Method *method, Task *task, int variant, bool timed, Outcome *outcome,
                  Verdict *verdict, Error *error);

/* Releases the method's memory, then closes the task. */
void method_close(const Method *method, Task *task);

/* --awkward, for variants `first` to `last`. */
Status check_awkward_shapes(const Method *method, Task *task, int first, int last, Error *error);

#endif

/* What the two ways of running a StepList share. */
#ifndef HARNESS_STEPS_H
#define HARNESS_STEPS_H

#include "harness/method.h"
#include "harness/step.h"

/* Each fills in the stages of `method`, and runs it. */
int run_resident(int argc, char **argv, const StepList *list, Method method);
int run_chunked(int argc, char **argv, const StepList *list, Method method);

/* The task's shape, padded as `step` asks. */
Shape step_shape(const Task *task, const Step *step);

#endif

/* What the two ways of running a StepList share. */
#ifndef HARNESS_STEPS_H
#define HARNESS_STEPS_H

#include "harness/method.h"
#include "harness/step.h"

/* Fills in the method's variants from `list`, and runs it. */
int steps_main(int argc, char **argv, const StepList *list, Method method);

/* The task's shape, padded as `step` asks. */
Shape step_shape(const Task *task, const Step *step);

#endif

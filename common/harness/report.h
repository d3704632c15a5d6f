/* The lines of a step's report. */
#ifndef HARNESS_REPORT_H
#define HARNESS_REPORT_H

#include "harness/method.h"

void report_scene(const Task *task);
void report_right(const Task *task, const Verdict *verdict);
void report_wrong(const Task *task, const Verdict *verdict, const Error *error);

/* Time, rates, floor, notes and kernels; or on the simulator, counters. */
void report_outcome(const Task *task, const Outcome *outcome);

#endif

/* The part of a run that is the same for every problem: choosing the device, and ending. */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "device/device.h"
#include "run/options.h"

typedef struct {
    Options options;
    const Device *device; /* NULL for a run on the host alone, which only fills in info.name */
    DeviceInfo info;
} Run;

/* Opens `device`, once run->options is filled in. In the GPU build this returns STATUS_SIMULATE,
 * having said why, if the options ask for the simulator or no card reaches `least_capability`
 * (80 for sm_80; 0 for any); with --gpu that is STATUS_MACHINE instead. */
Status run_open(Run *run, const Device *device, int least_capability, Error *error);

/* One line of the report: a label and its text, printf style. */
void report_line(const char *label, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The report's first lines (program and device), and its last (the lesson and what comes next). */
void report_heading(const Run *run);
void report_ending(void);

/* Prints the error, if `status` is one, and gives what main() should return. */
int run_exit(Status status, const Error *error);

#endif

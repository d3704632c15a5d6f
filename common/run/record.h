/* The timing CSV that --csv appends to. docs/formats.md describes its columns. */
#ifndef RUN_RECORD_H
#define RUN_RECORD_H

#include "run/timing.h"

#define RECORD_COLUMNS                                                                             \
    "program,variant,device,size,median_ms,min_ms,max_ms,runs,bytes,flops,error,kernels,driver,"   \
    "toolkit,commit"

typedef struct {
    const char *variant; /* "default" for a step itself */
    const char *size;
    Timing timing;          /* with no runs, as when simulated, the times are left empty */
    double bytes, flops;    /* the useful work: what the problem needs, not what the code does */
    double error;           /* the largest that the check found */
    const Profile *profile; /* or NULL. Written as name:ms:registers:occupancy, space between */
} Record;

/* Refuses at once a --csv path that cannot be written or that holds some other kind of file. */
Status record_check_path(const char *path, Error *error);

/* Appends one whole row to the run's --csv file, if it has one. Only for results that passed. */
Status record_append(const Run *run, const Record *record, Error *error);

#endif

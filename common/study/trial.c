#include "study/trial.h"

#include "base/cpu.h"
#include "explain/explain.h"

enum {
    HOST_RUNS = 5,
    TURNS = 7, /* that a variant and its rival each take */
    RUNS_A_TURN = 3,
    LONG_RUN_MS = 100 /* from here on, a turn is one run */
};

static Timing scaled(Timing timing, const Task *task)
{
    double scale = task->scale > 0 ? task->scale : 1;
    timing.median_ms *= scale;
    timing.min_ms *= scale;
    timing.max_ms *= scale;
    return timing;
}

/* The checked run has been the warm-up. */
static Status time_on_host(const Bench *bench, Work work, Timing *timing, Error *error)
{
    double ms[HOST_RUNS];
    for (int i = 0; i < HOST_RUNS; i++) {
        double started = clock_ms();
        TRY(bench->run->device->run(work, bench->problem, error));
        ms[i] = clock_ms() - started;
    }
    *timing = timing_of(ms, HOST_RUNS);
    return STATUS_OK;
}

static Status time_in_turn(const Bench *bench, const StudyVariant *variant, Trial *trial,
                           Trial *rival, Error *error)
{
    const Device *device = bench->run->device;
    const StudyVariant *other = variant->in_turn_with;
    double ours[TURNS * RUNS_A_TURN], theirs[TURNS * RUNS_A_TURN];
    TRY(device->time(other->launch, bench->problem, false, 1, theirs, error)); /* to warm up */
    int runs = theirs[0] < LONG_RUN_MS ? RUNS_A_TURN : 1;
    for (int turn = 0; turn < TURNS; turn++) {
        TRY(device->time(variant->launch, bench->problem, false, runs, &ours[turn * runs], error));
        TRY(device->time(other->launch, bench->problem, false, runs, &theirs[turn * runs], error));
    }
    trial->timing = timing_of(ours, TURNS * runs);
    *rival = (Trial){.name = other->name, .about = other->about, .verdict = TRIAL_YARDSTICK};
    rival->timing = scaled(timing_of(theirs, TURNS * runs), &bench->checker.task);
    return STATUS_OK;
}

static Status time_variant(const Bench *bench, const StudyVariant *variant, Trial *trial,
                           Trial *rival, Error *error)
{
    const Task *task = &bench->checker.task;
    size_t bytes = variant->keeps_l2 ? SIZE_MAX : (size_t)task->bytes; /* too many to flush for */
    if (task->on_host)
        TRY(time_on_host(bench, variant->launch, &trial->timing, error));
    else if (variant->in_turn_with)
        TRY(time_in_turn(bench, variant, trial, rival, error));
    else
        TRY(time_work(bench->run, variant->launch, bench->problem, bytes, &trial->timing, error));
    trial->timing = scaled(trial->timing, task);

    if (task->on_host || variant->needs)
        return STATUS_OK;
    TRY(bench->run->device->profile(variant->launch, bench->problem, &trial->profile, error));
    for (int i = 0; i < trial->profile.count && task->scale > 0; i++)
        trial->profile.kernels[i].ms *= task->scale;
    return STATUS_OK;
}

bool trial_skips(const Bench *bench, const StudyVariant *variant, Trial *trial)
{
    const char *refusal = variant->cannot_take ? variant->cannot_take(bench->problem) : NULL;
    *trial = (Trial){.name = variant->name, .about = variant->about, .verdict = TRIAL_SKIPPED};
    if (refusal && variant->stand_in)
        error_set(&trial->why, "%s, so `%s` does the job", refusal, variant->stand_in);
    else if (refusal)
        error_set(&trial->why, "%s", refusal);
    else if (variant->needs && bench->run->device->simulated)
        error_set(&trial->why, "needs %s, which only the GPU build has", variant->needs);
    else if (variant->needs && !variant->prepare)
        error_set(&trial->why, "needs %s, which this toolkit lacks", variant->needs);
    else if (variant->yardstick && bench->run->device->simulated)
        error_set(&trial->why, "it only measures time, which the simulator does not give");
    else
        return false;
    return true;
}

static Status prepare_and_try(Bench *bench, const StudyVariant *variant, Trial *trial, Trial *rival)
{
    const Device *device = bench->run->device;
    Error *error = bench->workspace.error;
    Status prepared = variant->prepare
                          ? variant->prepare(bench->problem, variant->setting, &bench->workspace)
                          : STATUS_OK;
    if (prepared == STATUS_MACHINE) {
        trial->why = *error;
        return STATUS_OK;
    }
    TRY(prepared);

    if (!variant->yardstick)
        TRY(checker_reset(&bench->checker, device, error));
    if (device->simulated)
        explain_begin();
    TRY(device->run(variant->launch, bench->problem, error));

    if (variant->yardstick)
        trial->verdict = TRIAL_YARDSTICK;
    else if (checker_judge(&bench->checker, device, &trial->error, &trial->why) == STATUS_OK)
        trial->verdict = TRIAL_RIGHT;
    else
        trial->verdict = TRIAL_WRONG;
    if (!bench->timed || trial->verdict == TRIAL_WRONG)
        return STATUS_OK;
    return time_variant(bench, variant, trial, rival, error);
}

Status trial_run(Bench *bench, const StudyVariant *variant, Trial *trial, Trial *rival)
{
    rival->name = NULL;
    if (trial_skips(bench, variant, trial))
        return STATUS_OK;
    int held = bench->workspace.held;
    Status status = prepare_and_try(bench, variant, trial, rival);
    workspace_release(&bench->workspace, held);
    if (status == STATUS_OK)
        return STATUS_OK;
    Error cause = *bench->workspace.error;
    return FAIL(bench->workspace.error, status, "%s: %s", variant->name, cause.message);
}

Status trial_copy(Bench *bench, Trial *trial)
{
    const Task *task = &bench->checker.task;
    Workspace *workspace = &bench->workspace;
    int held = workspace->held;
    *trial = (Trial){.name = task->copy_row,
                     .about = "the floor: a copy that moves as many bytes",
                     .verdict = TRIAL_YARDSTICK};

    Span span = {.bytes = (size_t)task->bytes / 2}; /* each byte is read and then written */
    span.from = device_array(workspace, span.bytes, 1, "copy's source");
    span.to = device_array(workspace, span.bytes, 1, "copy's destination");
    Status status = STATUS_OK;
    if (workspace->status == STATUS_OK) {
        status = time_work(bench->run, bench->run->device->copy_span, &span, (size_t)task->bytes,
                           &trial->timing, workspace->error);
    } else {
        trial->verdict = TRIAL_SKIPPED;
        trial->why = *workspace->error;
    }
    workspace_release(workspace, held);
    return status;
}

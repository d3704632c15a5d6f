/* Steps 01 to 10: the whole cube is put on the device, and then the step's launch is timed. */
#include "explain/explain.h"
#include "harness/steps.h"
#include "harness/upload.h"

#include <stdlib.h>

enum { CUBE, LIBRARY, SCRATCH, LABEL_IMAGE, SCORE_IMAGE, TALLY, BUFFERS };

typedef struct {
    const StepList *list;
    const Device *device;
    const Step *step;
    Job job;
    void *buffers[BUFFERS];
    UploadTimes upload;
} Resident;

static void release_from(Resident *resident, int first)
{
    for (int buffer = first; buffer < BUFFERS; buffer++) {
        if (resident->buffers[buffer])
            resident->device->release(resident->buffers[buffer]);
        resident->buffers[buffer] = NULL;
    }
}

static void release(void *context)
{
    release_from(context, CUBE);
}

static void call_launch(void *context)
{
    const Resident *resident = context;
    resident->step->launch(&resident->job);
}

static void call_prepare(void *context)
{
    const Resident *resident = context;
    resident->step->prepare(&resident->job);
}

static Status allocate(Resident *resident, Shape shape, Error *error)
{
    const Step *step = resident->step;
    const struct {
        const char *name;
        size_t bytes;
    } wanted[BUFFERS] = {
        [CUBE] = {"cube", cube_bytes(shape)},
        [LIBRARY] = {"library", library_bytes(shape)},
        [SCRATCH] = {"scratch", step->scratch_bytes ? step->scratch_bytes(shape) : 0},
        [LABEL_IMAGE] = {"labels", shape.plane},
        [SCORE_IMAGE] = {"scores", shape.plane * sizeof(float)},
        [TALLY] = {"tally", sizeof(Tally)},
    };
    for (int i = 0; i < BUFFERS; i++) {
        if (resident->buffers[i] || wanted[i].bytes == 0)
            continue;
        TRY(resident->device->allocate(&resident->buffers[i], wanted[i].bytes, wanted[i].name,
                                       error));
        if (i > LIBRARY)
            TRY(resident->device->fill(resident->buffers[i],
                                       i == LABEL_IMAGE ? POISON_LABEL : POISON_BYTE,
                                       wanted[i].bytes, error));
    }
    return STATUS_OK;
}

static Status upload_library(Resident *resident, const Library *library, Error *error)
{
    Shape shape = resident->job.shape;
    float *values =
        library_lay_out(library, shape, resident->step->library == LIBRARY_BY_BAND, error);
    if (!values)
        return STATUS_MACHINE;
    Status status =
        resident->device->upload(resident->buffers[LIBRARY], values, library_bytes(shape), error);
    free(values);
    return status;
}

/* The cube stays from one variant to the next if both want it laid out alike. */
static Status set_up(Resident *resident, const Task *task, const Step *step, Error *error)
{
    Shape shape = step_shape(task, step);
    Shape before = resident->job.shape;
    bool keep_cube = resident->buffers[CUBE] && resident->step->cube == step->cube &&
                     before.plane == shape.plane && before.padded_bands == shape.padded_bands;
    release_from(resident, keep_cube ? LIBRARY : CUBE);
    resident->step = step;
    TRY(allocate(resident, shape, error));

    void **buffers = resident->buffers;
    resident->job = (Job){.shape = shape,
                          .cube = buffers[CUBE],
                          .library = buffers[LIBRARY],
                          .scratch = buffers[SCRATCH],
                          .labels = buffers[LABEL_IMAGE],
                          .scores = buffers[SCORE_IMAGE],
                          .tally = buffers[TALLY],
                          .multiprocessors = task->run.info.multiprocessors,
                          .shared_bytes = task->run.info.shared_bytes_per_block};
    if (!keep_cube)
        TRY(upload_cube(resident->device, &task->input.cube, shape, step->cube, buffers[CUBE],
                        &resident->upload, error));
    TRY(upload_library(resident, &task->library, error));
    return step->prepare ? resident->device->run(call_prepare, resident, error) : STATUS_OK;
}

static Status download(const Resident *resident, Result *result, Error *error)
{
    const Device *device = resident->device;
    const Job *job = &resident->job;
    TRY(device->download(result->labels, job->labels, job->shape.pixels, error));
    TRY(device->download(result->scores, job->scores, job->shape.pixels * sizeof(float), error));
    return device->download(&result->tally, job->tally, sizeof(Tally), error);
}

static Status classify(void *context, Task *task, int index, Outcome *outcome, Error *error)
{
    Resident *resident = context;
    const Variant *variant = &resident->list->variants[index];
    const Step *step = &variant->step;
    const char *refusal =
        step->cannot_take ? step->cannot_take(step_shape(task, step), &task->run.info) : NULL;
    outcome->skipped = refusal != NULL;
    if (refusal)
        return FAIL(error, STATUS_MACHINE, "variant %s: %s", variant->name, refusal);

    TRY(set_up(resident, task, step, error));
    if (variant->partial_work)
        variant->partial_work(resident->job.shape, &outcome->bytes, &outcome->flops);
    if (resident->device->simulated)
        explain_begin();
    TRY(resident->device->run(call_launch, resident, error));
    return download(resident, &task->result, error);
}

static Status measure(void *context, Task *task, int index, Outcome *outcome, Error *error)
{
    Resident *resident = context;
    const Device *device = resident->device;
    Shape shape = resident->job.shape;
    Span cube = {resident->job.cube, NULL, shape.pixels * (size_t)shape.bands * sizeof(float)};
    TRY(time_work(&task->run, call_launch, resident, cube.bytes, &outcome->timing, error));
    if (resident->list->variants[index].partial_work)
        return STATUS_OK;
    TRY(download(resident, &task->result, error));
    TRY(device->profile(call_launch, resident, &outcome->profile, error));

    Timing timing;
    TRY(time_work(&task->run, device->read_span, &cube, cube.bytes, &timing, error));
    outcome->floor_ms = timing.median_ms;
    outcome_note(outcome, "apart", "%.0f ms to load and lay out the cube, %.0f ms to upload it",
                 resident->upload.layout_ms, resident->upload.upload_ms);
    if (resident->step->prepare) {
        TRY(time_work(&task->run, call_prepare, resident, cube.bytes, &timing, error));
        outcome_note(outcome, "", "%.3f ms to prepare the library", timing.median_ms);
    }
    return STATUS_OK;
}

int run_resident(int argc, char **argv, const StepList *list, Method method)
{
    Resident resident = {.list = list, .device = method.device};
    method.classify = classify;
    method.measure = measure;
    method.release = release;
    method.context = &resident;
    return method_main(argc, argv, &method);
}

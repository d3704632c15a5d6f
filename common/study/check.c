#include "study/check.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

enum {
    /* A norm can hide one bad value among millions. So no value may be out by more than this many
     * tolerances, measured against a typical value. */
    OUTLIER = 32,
    FEW_VALUES = 65536 /* not worth waking other threads for */
};

static size_t output_values(const Task *task)
{
    return task->items * task->values_per_item;
}

static double value_at(const Task *task, const void *values, size_t index)
{
    return task->value_size == sizeof(float) ? ((const float *)values)[index]
                                             : ((const double *)values)[index];
}

/* A sample has the first item, the last, and one at random from each equal stretch between. */
static size_t compared_item(const Checker *checker, size_t n)
{
    size_t items = checker->task.items;
    if (checker->compared == items || n == 0)
        return n;
    if (n == checker->compared - 1)
        return items - 1;
    size_t first = n * items / checker->compared;
    size_t next = (n + 1) * items / checker->compared;
    return first + random_bits(0, n) % (next - first);
}

Status checker_open(Checker *checker, const Task *task, const void *problem, Workspace *workspace)
{
    bool is_real = task->value_size == sizeof(float) || task->value_size == sizeof(double);
    if (!task->heading || !task->output || !task->reference || !is_real || !output_values(task))
        return FAIL(workspace->error, STATUS_USAGE,
                    "a Task needs a heading, an output, a value_size (of float or double), items, "
                    "values_per_item and a reference");

    size_t each = task->values_per_item;
    size_t compared = task->sample ? smaller(task->sample, task->items) : task->items;
    *checker = (Checker){.task = *task, .compared = compared};
    checker->expected = host_array(workspace, compared * each, sizeof(double), "the reference");
    if (!task->on_host)
        checker->downloaded =
            host_array(workspace, output_values(task), task->value_size, "the result");
    TRY(workspace->status);
#pragma omp parallel for if (output_values(task) > FEW_VALUES)
    for (size_t n = 0; n < compared; n++)
        task->reference(problem, compared_item(checker, n), &checker->expected[n * each]);
    return STATUS_OK;
}

Status checker_reset(const Checker *checker, const Device *device, Error *error)
{
    const Task *task = &checker->task;
    size_t bytes = output_values(task) * task->value_size;
    if (!task->on_host)
        return task->start ? device->upload(task->output, task->start, bytes, error)
                           : device->fill(task->output, POISON, bytes, error);
    if (task->start)
        memcpy(task->output, task->start, bytes);
    else
        memset(task->output, POISON, bytes);
    return STATUS_OK;
}

static Status require_finite(const Task *task, const void *got, Error *error)
{
    size_t total = output_values(task);
    size_t count = 0;
    size_t first = total;
#pragma omp parallel for reduction(+ : count) reduction(min : first) if (total > FEW_VALUES)
    for (size_t i = 0; i < total; i++)
        if (!isfinite(value_at(task, got, i))) {
            count++;
            first = smaller(first, i);
        }
    if (count == 0)
        return STATUS_OK;
    return FAIL(error, STATUS_WRONG, "%zu of %zu values are NaN or infinite, from index %zu on%s",
                count, total, first, task->start ? "" : " (an unwritten value reads as NaN)");
}

/* Goes through the values again, to name the one that is furthest out. */
static Status name_worst(const Checker *checker, const void *got, double relative_error,
                         Error *error)
{
    const Task *task = &checker->task;
    size_t each = task->values_per_item;
    size_t worst = 0;
    double expected = checker->expected[0];
    for (size_t n = 0; n < checker->compared * each; n++) {
        size_t index = compared_item(checker, n / each) * each + n % each;
        if (fabs(value_at(task, got, index) - checker->expected[n]) >
            fabs(value_at(task, got, worst) - expected)) {
            worst = index;
            expected = checker->expected[n];
        }
    }
    return FAIL(error, STATUS_WRONG,
                "index %zu holds %.15g, not %.15g; the relative error is %.2g (tolerance %.2g)",
                worst, value_at(task, got, worst), expected, relative_error, task->tolerance);
}

Status checker_judge(const Checker *checker, const Device *device, double *relative_error,
                     Error *error)
{
    const Task *task = &checker->task;
    const void *got = task->on_host ? task->output : checker->downloaded;
    if (!task->on_host)
        TRY(device->download(checker->downloaded, task->output,
                             output_values(task) * task->value_size, error));
    TRY(require_finite(task, got, error));

    size_t each = task->values_per_item;
    size_t values = checker->compared * each;
    double misses = 0, norm = 0, largest_miss = 0; /* all squared */
#pragma omp parallel for reduction(+ : misses, norm) reduction(max : largest_miss)                 \
    if (values > FEW_VALUES)
    for (size_t n = 0; n < checker->compared; n++) {
        size_t first = compared_item(checker, n) * each;
        for (size_t i = 0; i < each; i++) {
            double expected = checker->expected[n * each + i];
            double miss = value_at(task, got, first + i) - expected;
            misses += miss * miss;
            norm += expected * expected;
            largest_miss = miss * miss > largest_miss ? miss * miss : largest_miss;
        }
    }
    if (!isfinite(norm))
        return FAIL(error, STATUS_WRONG, "the reference itself holds NaN or infinity");
    *relative_error = misses == 0 ? 0 : sqrt(misses / norm);
    double typical = sqrt(norm / (double)values);
    bool right = *relative_error <= task->tolerance &&
                 sqrt(largest_miss) <= OUTLIER * task->tolerance * typical;
    return right ? STATUS_OK : name_worst(checker, got, *relative_error, error);
}

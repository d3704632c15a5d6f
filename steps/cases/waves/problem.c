#include "problem.h"

#include "base/numbers.h"

enum { LONGEST_SIDE = 1 << 19 }; /* its 16 x 16 blocks fit a grid's y */

Status waves_set_up(void *problem, const int *size, Workspace *workspace)
{
    if (size[0] > LONGEST_SIDE || size[1] > LONGEST_SIDE)
        return FAIL(workspace->error, STATUS_USAGE, "--size: a side is at most %d", LONGEST_SIDE);
    size_t cells = (size_t)size[0] * (size_t)size[1];
    size_t plane = round_up(cells, 2);
    double *inputs = random_doubles(workspace, plane * ORDERS * INPUTS, "inputs");
    double *sums = random_doubles(workspace, plane * SUMS, "sums");
    TRY(workspace->status);
    for (size_t i = 0; i < ORDERS * INPUTS && plane > cells; i++)
        inputs[i * plane + cells] = 0;

    Waves *waves = problem;
    *waves = (Waves){.width = size[0], .height = size[1], .plane = plane};
    waves->host_sums = sums;
    waves->host_inputs = inputs;
    waves->sums = device_array(workspace, plane * SUMS, sizeof *sums, "sums");
    waves->inputs =
        device_copy(workspace, inputs, plane * ORDERS * INPUTS, sizeof *inputs, "inputs");
    return workspace->status;
}

static double sum_after(const Waves *waves, int orders, size_t index)
{
    size_t plane = waves->plane;
    size_t field = index / plane % FIELDS;
    bool is_lower = index / plane < FIELDS;
    double sum = waves->host_sums[index];
    for (int order = 0; order < orders; order++) {
        const double *cell = &waves->host_inputs[plane * INPUTS * order + index % plane];
        if (is_lower)
            sum -= cell[field * plane] * cell[W1 * plane];
        else
            sum += cell[field * plane] * cell[W2 * plane];
    }
    return sum;
}

static void after_one_order(const void *problem, size_t index, double *sum)
{
    *sum = sum_after(problem, 1, index);
}

static void after_five_orders(const void *problem, size_t index, double *sum)
{
    *sum = sum_after(problem, ORDERS, index);
}

static Task task_of(const Waves *waves, int orders)
{
    double cells = (double)waves->width * waves->height;
    return (Task){.output = waves->sums,
                  .value_size = sizeof(double),
                  .items = SUMS * waves->plane,
                  .values_per_item = 1,
                  .start = waves->host_sums,
                  .tolerance = 1e-14,
                  /* Each input is read once, and each sum is read once and written once. */
                  .bytes = cells * (orders * INPUTS + 2 * SUMS) * sizeof(double),
                  .flops = cells * orders * SUMS * 2};
}

Task waves_one_order(const void *problem)
{
    Task task = task_of(problem, 1);
    task.heading = "One order";
    task.reference = after_one_order;
    task.copy_row = "copy-one-order";
    return task;
}

Task waves_five_orders(const void *problem)
{
    Task task = task_of(problem, ORDERS);
    task.heading = "Five orders";
    task.reference = after_five_orders;
    task.copy_row = "copy";
    return task;
}

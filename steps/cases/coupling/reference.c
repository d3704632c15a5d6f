/* The tasks, and their float64 reference: the formula of problem.h as it stands. */
#include "problem.h"

#include <complex.h>
#include <stdio.h>

enum { SAMPLE = 2048 }; /* elements: all 19 million would take a core several minutes */

static const double *row_of(const Model *model, int table, int row)
{
    return &model->table[table].values[row * model->points];
}

static void element(const Model *model, size_t projectile, size_t target, double *value)
{
    State p = model->state[projectile], t = model->state[target];
    int top_l = model->l_count - 1;
    const double *pa = row_of(model, PA, p.l + model->l_count * (p.m + top_l));
    const double *pb = row_of(model, PB, t.l + model->l_count * (t.m + top_l));
    const double *j = row_of(model, J, t.m - p.m + 2 * top_l);
    const double *a = row_of(model, A, p.k + model->k_count * p.l);
    const double *b = row_of(model, B, t.k + model->k_count * t.l);
    const double *b_prime = row_of(model, B_PRIME, t.k + model->k_count * t.l);
    const double complex *z = (const double complex *)model->z;

    double complex with_b = 0, with_b_prime = 0;
    for (int q = 0; q < model->points; q++) {
        double complex w = z[q] * pa[q] * pb[q] * j[q] * a[q];
        with_b += w * b[q];
        with_b_prime += w * b_prime[q];
    }
    double complex v =
        (TARGET_CHARGE * PROJECTILE_CHARGE / DISTANCE * with_b - TARGET_CHARGE * with_b_prime) *
        DISTANCE * DISTANCE / 16 * p.norm * t.norm * cpow(I, t.m - p.m) *
        cexp(I * PATH * (t.kappa - p.kappa)) / SPEED;
    value[0] = creal(v);
    value[1] = cimag(v);
}

static void whole_element(const void *problem, size_t index, double *value)
{
    const Model *model = &((const Coupling *)problem)->host;
    size_t states = (size_t)model->states;
    element(model, index % states, index / states, value);
}

static void slice_element(const void *problem, size_t index, double *value)
{
    const Coupling *coupling = problem;
    size_t states = (size_t)coupling->host.states;
    element(&coupling->host, index % states, index / states * (size_t)coupling->slice_step, value);
}

static void side_element(const void *problem, size_t index, double *value)
{
    const Side *side = &((const Coupling *)problem)->side;
    size_t n = (size_t)side->n;
    const double complex *a = (const double complex *)side->host_a + index % n * n;
    const double complex *b = (const double complex *)side->host_b + index / n * n;
    double complex sum = 0;
    for (size_t j = 0; j < n; j++)
        sum += a[j] * b[j];
    value[0] = creal(sum);
    value[1] = cimag(sum);
}

Task coupling_whole(const void *problem)
{
    const Coupling *coupling = problem;
    size_t elements = (size_t)coupling->host.states * (size_t)coupling->host.states;
    return (Task){.heading = "The matrix",
                  .output = coupling->matrix,
                  .value_size = sizeof(double),
                  .items = elements,
                  .values_per_item = 2,
                  .reference = whole_element,
                  .tolerance = 1e-12,
                  .sample = SAMPLE,
                  .bytes = 16.0 * (double)elements,
                  /* Factored: a multiply-add for the real part and one for the imaginary. */
                  .flops = 4.0 * (double)elements * coupling->host.points};
}

Task coupling_slice(const void *problem)
{
    const Coupling *coupling = problem;
    int states = coupling->host.states;
    Task task = coupling_whole(problem);
    task.items = (size_t)states * (size_t)coupling->slice;
    task.reference = slice_element;
    task.scale = (double)states / coupling->slice;
    if (coupling->slice < states)
        snprintf(task.note, sizeof task.note, "run on %d of %d targets and the time scaled up",
                 coupling->slice, states);
    return task;
}

Task coupling_side_question(const void *problem)
{
    size_t n = (size_t)((const Coupling *)problem)->side.n;
    Task task = coupling_whole(problem);
    task.heading = "The side question: a complex matrix product";
    task.items = n * n;
    task.reference = side_element;
    task.bytes = 3 * 16.0 * (double)(n * n);
    task.flops = 8.0 * (double)(n * n * n);
    snprintf(task.note, sizeof task.note, "n = %zu", n);
    return task;
}

/* The tasks, and their float64 reference: a transform of any length that keeps values in order. */
#include "problem.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double re, im;
} Complex;

static size_t least_factor(size_t n)
{
    size_t factor = 2;
    while (n % factor != 0)
        factor++;
    return factor;
}

/* One pass of Stockham's FFT: `done` interleaved transforms become `done * factor` shorter ones. */
static void split(const Filter *filter, size_t done, size_t factor, const Complex *from,
                  Complex *to)
{
    size_t length = (size_t)filter->length;
    size_t shorter = length / done / factor;
    memset(to, 0, length * sizeof *to);
    for (size_t n = 0; n < shorter * factor; n++)
        for (size_t k = 0; k < factor; k++) {
            Complex root = ((const Complex *)filter->host_roots)[k * n * done % length];
            const Complex *terms = &from[n * done];
            Complex *sums = &to[(n % shorter * factor + k) * done];
            for (size_t i = 0; i < done; i++) {
                sums[i].re += terms[i].re * root.re - terms[i].im * root.im;
                sums[i].im += terms[i].re * root.im + terms[i].im * root.re;
            }
        }
}

static void transform(const Filter *filter, Complex *row, Complex *spare)
{
    size_t length = (size_t)filter->length;
    for (size_t done = 1; done < length;) {
        size_t factor = least_factor(length / done);
        split(filter, done, factor, row, spare);
        memcpy(row, spare, length * sizeof *row);
        done *= factor;
    }
}

static void multiplied_row(const void *problem, size_t row, double *values)
{
    const Filter *filter = problem;
    size_t floats = 2 * (size_t)filter->length;
    for (size_t i = 0; i < floats; i++)
        values[i] = (double)filter->host_input[row * floats + i] * filter->host_gains[i / 2];
}

static void filtered_row(const void *problem, size_t row, double *values)
{
    const Filter *filter = problem;
    size_t length = (size_t)filter->length;
    Complex *spectrum = (Complex *)values;
    Complex *spare = malloc(length * sizeof *spare);
    if (!spare) {
        values[0] = NAN; /* which the check reports */
        return;
    }
    for (size_t i = 0; i < 2 * length; i++)
        values[i] = filter->host_input[2 * length * row + i];
    transform(filter, spectrum, spare);

    /* The inverse transform is the forward one of the frequencies taken backwards. */
    for (size_t k = 0; k < length; k++) {
        double gain = (double)filter->host_gains[k] / (double)length;
        spare[k ? length - k : 0] = (Complex){spectrum[k].re * gain, spectrum[k].im * gain};
    }
    memcpy(spectrum, spare, length * sizeof *spare);
    transform(filter, spectrum, spare);
    free(spare);
}

/* A length with a large prime factor makes the reference slow, so then fewer rows are compared. */
static size_t affordable_rows(size_t length)
{
    size_t terms = length; /* in one transform, roughly */
    for (size_t rest = length; rest > 1; rest /= least_factor(rest))
        terms += length * least_factor(rest);
    return larger(2, 2000000000 / terms);
}

Task filter_multiply(const void *problem)
{
    const Filter *filter = problem;
    double values = (double)filter->length * filter->rows;
    return (Task){.heading = "The multiply alone",
                  .output = filter->data,
                  .value_size = sizeof(float),
                  .items = (size_t)filter->rows,
                  .values_per_item = 2 * (size_t)filter->length,
                  .start = filter->host_input,
                  .reference = multiplied_row,
                  .tolerance = 1e-7,
                  .bytes = 2 * 8 * values, /* each value is read once and written once */
                  .flops = 2 * values,
                  .copy_row = "copy-multiply"};
}

Task filter_pipeline(const void *problem)
{
    const Filter *filter = problem;
    Task task = filter_multiply(problem);
    task.heading = "The whole pipeline: forward FFT, multiply, inverse FFT";
    task.reference = filtered_row;
    task.tolerance = 1e-6;
    task.sample = affordable_rows((size_t)filter->length);
    /* By custom an FFT counts as 5 n log2(n). */
    task.flops += 2 * 5 * log2(filter->length) * filter->length * filter->rows;
    task.copy_row = "copy";
    return task;
}

Task filter_multiply_on_host(const void *problem)
{
    Task task = filter_multiply(problem);
    task.heading = "The multiply alone, on data that begins and ends on the host";
    task.output = ((const Filter *)problem)->host_data;
    task.flops = 0;
    task.copy_row = NULL;
    task.on_host = true;
    return task;
}

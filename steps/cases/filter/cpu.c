#include "cpu.h"

#include "base/cpu.h"
#include "problem.h"

static float *row_of(const Filter *filter, int row)
{
    return &filter->host_data[2 * (size_t)filter->length * (size_t)row];
}

void cpu_plain(void *problem)
{
    const Filter *filter = problem;
    for (int y = 0; y < filter->rows; y++) {
        float *row = row_of(filter, y);
        for (int x = 0; x < filter->length; x++) {
            float gain = filter->host_gains[x];
            row[2 * x] *= gain;
            row[2 * x + 1] *= gain;
        }
    }
}

FOR_EVERY_SIMD_WIDTH static void multiply_row(float *restrict row, const float *restrict gains,
                                              size_t length)
{
#pragma omp simd
    for (size_t x = 0; x < length; x++) {
        row[2 * x] *= gains[x];
        row[2 * x + 1] *= gains[x];
    }
}

void cpu_simd(void *problem)
{
    const Filter *filter = problem;
    for (int y = 0; y < filter->rows; y++)
        multiply_row(row_of(filter, y), filter->host_gains, (size_t)filter->length);
}

void cpu_all_cores(void *problem)
{
    const Filter *filter = problem;
#pragma omp parallel for
    for (int y = 0; y < filter->rows; y++)
        multiply_row(row_of(filter, y), filter->host_gains, (size_t)filter->length);
}

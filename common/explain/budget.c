/* A budget measures a step's idea, not its code. Each lies well between what the step before counts
 * and what the step counts, so that other tile sizes and launch shapes pass too. */
#include "explain/budget.h"

#include "base/numbers.h"
#include "explain/words.h"
#include "run/run.h"

#include <math.h>

/* In a smaller scene, padding and fixed costs would drown the idea. */
enum { LEAST_PIXELS = 1024, LEAST_SIDE = 32, LEAST_BANDS = 32, LEAST_CLASSES = 32 };
enum { READS = ACCESS_LOAD | ACCESS_ASYNC, MMA_MULTIPLY_ADDS = 16 * 8 * 16 };

static uint64_t multiply_adds(const Shape *shape)
{
    return (uint64_t)shape->plane * shape->padded_bands * shape->padded_classes;
}

/* Up to step 05, "scratch" holds the normalised cube. */
static Traffic reads_with_scratch(const char *buffer)
{
    Traffic reads = counters_traffic(NULL, SPACE_GLOBAL, READS, buffer);
    Traffic scratch = counters_traffic(NULL, SPACE_GLOBAL, READS, "scratch");
    traffic_add(&reads, &scratch);
    return reads;
}

static double threads_per_pixel(const Shape *shape)
{
    size_t count;
    const KernelCounts *kernels = counters_kernels(&count);
    double fewest = INFINITY;
    for (size_t k = 0; k < count; k++)
        if (counters_traffic(&kernels[k], SPACE_GLOBAL, READS, NULL).lanes >= shape->pixels)
            fewest = fmin(fewest, share(kernels[k].threads, shape->pixels));
    return isinf(fewest) ? 0 : fewest;
}

/* Scaled to 32 lanes of 4 bytes, so that wide loads and half-empty warps are judged fairly. */
static double sectors_per_request(const Shape *shape)
{
    (void)shape;
    Traffic reads = reads_with_scratch("cube");
    return share(reads.sectors * SIM_LANES * sizeof(float), reads.useful_bytes);
}

static double cube_loads_per_value(const Shape *shape)
{
    uint64_t cube_bytes = shape->plane * shape->padded_bands * sizeof(float);
    return share(reads_with_scratch("cube").useful_bytes, cube_bytes) * 64 / shape->padded_classes;
}

static double requests_per_multiply_add(const Shape *shape)
{
    return share(counters_traffic(NULL, SPACE_GLOBAL, READS, NULL).requests * SIM_LANES,
                 multiply_adds(shape));
}

static double launches(const Shape *shape)
{
    (void)shape;
    return (double)counters_total().launches;
}

static double bytes_stored_per_pixel(const Shape *shape)
{
    return share(counters_traffic(NULL, SPACE_GLOBAL, ACCESS_STORE, NULL).bytes, shape->plane);
}

static double atomics_per_pixel(const Shape *shape)
{
    return share(counters_traffic(NULL, SPACE_GLOBAL, ACCESS_ATOMIC, NULL).lanes, shape->pixels);
}

static double shared_bytes(const Shape *shape)
{
    (void)shape;
    return (double)counters_total().shared_bytes;
}

static double library_loads_per_100(const Shape *shape)
{
    return 100 * share(reads_with_scratch("library").bytes / sizeof(float), multiply_adds(shape));
}

static double shared_loads_per_100(const Shape *shape)
{
    Traffic loads = counters_traffic(NULL, SPACE_SHARED, ACCESS_LOAD, NULL);
    return 100 * share(loads.bytes / sizeof(float), multiply_adds(shape));
}

static double mma_cover(const Shape *shape)
{
    return share(counters_total().mma * MMA_MULTIPLY_ADDS,
                 (uint64_t)shape->pixels * shape->bands * shape->classes);
}

static double percent_copied_asynchronously(const Shape *shape)
{
    (void)shape;
    return 100 * share(counters_traffic(NULL, SPACE_GLOBAL, ACCESS_ASYNC, "cube").bytes,
                       counters_traffic(NULL, SPACE_GLOBAL, READS, "cube").bytes);
}

typedef struct {
    int step;
    enum { AT_MOST, AT_LEAST } bound;
    double limit;
    double (*measure)(const Shape *shape);
    const char *what, *hint;
} Budget;

static const Budget BUDGETS[] = {
    {2, AT_LEAST, 0.5, threads_per_pixel, "threads per pixel, in the kernel that has fewest",
     "In all three kernels, take x from the grid too, instead of looping along the row."},
    {3, AT_MOST, 8, sectors_per_request, "sectors per request for 32 floats of the cube",
     "Ask for CUBE_BY_BAND, index it as band * plane + pixel, and let threadIdx.x run along x."},
    {4, AT_MOST, 14, cube_loads_per_value, "cube loads per pixel and band, for 64 spectra",
     "Keep 8 or more sums in an array, and add each value to all of them while you have it."},
    {5, AT_MOST, 0.2, requests_per_multiply_add, "load requests per multiply-add",
     "Give a thread four pixels, and read both the cube and the library with load4()."},
    {6, AT_MOST, 3, launches, "launches",
     "Sum the energy in the loop that sums the products, and drop the normalise kernel."},
    {6, AT_MOST, 24, bytes_stored_per_pixel, "bytes stored per pixel",
     "Write no normalised cube: divide the best sum by the root of the energy at the end."},
    {7, AT_MOST, 1.5, atomics_per_pixel, "global atomics per pixel",
     "Combine a warp's pixels of one label with shuffles, and let one lane send the atomics."},
    {7, AT_MOST, 0, shared_bytes, "bytes of shared memory",
     "Lanes can pass values to each other in registers, with __shfl_xor_sync()."},
    {8, AT_MOST, 5, library_loads_per_100, "global loads of library values per 100 multiply-adds",
     "Let the block copy a slab of the library to shared memory, once for all its threads."},
    {8, AT_LEAST, 1, shared_loads_per_100, "values read from shared memory per 100 multiply-adds",
     "After a __syncthreads(), take the library's values from the __shared__ slab."},
    {9, AT_LEAST, 1, mma_cover, "multiply-adds done by mma per one that the problem needs",
     "Split each float into two bf16, and sum three mma_bf16() products for each tile."},
    {10, AT_LEAST, 90, percent_copied_asynchronously, "per cent of the cube copied asynchronously",
     "Bring the cube into a ring in shared memory with copy_async_16(), a few slabs ahead."},
};

static bool judge(const Budget *budget, const Shape *shape)
{
    double value = budget->measure(shape);
    bool met = budget->bound == AT_MOST ? value <= budget->limit : value >= budget->limit;
    report_line("budget", "%s: %.*f %s; %s %g", met ? "met" : "MISSED",
                value == floor(value) ? 0 : 2, value, budget->what,
                budget->bound == AT_MOST ? "at most" : "at least", budget->limit);
    if (!met)
        report_line("hint", "%s", budget->hint);
    return met;
}

Status budget_judge(int number, const Shape *shape, Error *error)
{
    if (shape->width < LEAST_SIDE || shape->pixels < LEAST_PIXELS || shape->bands < LEAST_BANDS ||
        shape->classes < LEAST_CLASSES) {
        report_line("budget", "not judged: that takes %d columns, %d pixels, %d bands, %d spectra",
                    LEAST_SIDE, LEAST_PIXELS, LEAST_BANDS, LEAST_CLASSES);
        return STATUS_OK;
    }
    int judged = 0, missed = 0;
    for (size_t i = 0; i < COUNT_OF(BUDGETS); i++) {
        if (BUDGETS[i].step == number) {
            judged++;
            missed += !judge(&BUDGETS[i], shape);
        }
    }
    if (judged == 0)
        return FAIL(error, STATUS_USAGE, "there is no exercise %02d; they are 02 to 10", number);
    if (missed > 0)
        return FAIL(error, STATUS_WRONG, "the result is right, but step %02d's budget is not met",
                    number);
    return STATUS_OK;
}

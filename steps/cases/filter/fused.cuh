/* The whole pipeline in one kernel: a row is read once and written once.
 *
 * A block takes a row, and a thread holds 16 of its values. The length is 16 x 16 x R, so a row has
 * T = 16 R threads. For 2048, T is 128 and R is 8:
 *
 *                      a thread takes                  and leaves the row as
 *   memory
 *     | outer pass     16 values, 128 apart            16 transforms of 128 still to do
 *   shared
 *     | middle pass    16 values, 8 apart, in one      256 transforms of 8 still to do
 *   shared
 *     | inner pass     16 neighbours: two runs of 8    its spectrum, in shuffled order
 *     | THE FILTER     the same 16, in registers
 *     | inner pass
 *   shared
 *     | middle pass    the way back is the mirror image, and undoes the shuffle
 *   shared
 *     | outer pass
 *   memory
 *
 * A thread puts its values back into the cells that it took them from, so one barrier between two
 * passes is enough. The inverse transform of x is conj(forward(conj(x))), so the way back uses the
 * same butterflies and the same twiddles. */

/* The kernel itself, or one of the lesson's experiments. */
typedef enum { AS_IT_IS, UNPADDED, COMPUTED_TWIDDLES, WARP_BARRIERS } Experiment;

/* Constants in every kernel below, so the compiler unrolls each loop and drops each test. */
typedef struct {
    int length;
    Experiment experiment;
} Design;

/* Where cell i of the row lies in shared memory. In the inner pass threads are 16 cells apart, all
 * in the same banks. A spare cell after every 16 moves each to the next. */
static __device__ __forceinline__ unsigned place(Design design, unsigned cell)
{
    return design.experiment == UNPADDED ? cell : cell + cell / RADIX;
}

/* A thread's 16 cells in one pass. */
typedef struct {
    float2 *first; /* in shared memory */
    unsigned step;
} Cells;

static __device__ __forceinline__ void take(float2 v[RADIX], Design design, Cells cells)
{
#pragma unroll
    for (unsigned j = 0; j < RADIX; j++)
        v[j] = cells.first[place(design, j * cells.step)];
}

static __device__ __forceinline__ void put(const float2 v[RADIX], Design design, Cells cells)
{
#pragma unroll
    for (unsigned j = 0; j < RADIX; j++)
        cells.first[place(design, j * cells.step)] = v[j];
}

/* The rotations that join a pass to the next: v[k] *= exp(-2 pi i k offset / (16 step)). */
static __device__ __forceinline__ void twiddle(float2 v[RADIX], Design design, const float *table,
                                               unsigned step, unsigned offset)
{
#pragma unroll
    for (unsigned k = 1; k < RADIX; k++) {
        float2 rotation;
        if (design.experiment == COMPUTED_TWIDDLES)
            sincosf(-2 * (float)M_PI / (RADIX * step) * (k * offset), &rotation.y, &rotation.x);
        else
            rotation = __ldg((const float2 *)table + k * step + offset);
        v[k] = times(v[k], rotation);
    }
}

/* Between the middle and inner passes, values move only among R neighbouring threads. Those are in
 * one warp, so a warp's barrier would do. It turns out to gain nothing. */
static __device__ __forceinline__ void wait_for_neighbours(Design design)
{
    if (design.experiment == WARP_BARRIERS)
        __syncwarp();
    else
        __syncthreads();
}

static __device__ __forceinline__ void filter_row(float2 *data, FusedTables tables, Design design)
{
    extern __shared__ float2 cell[];
    const unsigned threads = design.length / RADIX, rest = threads / RADIX; /* T and R */
    unsigned t = threadIdx.x;
    Cells outer = {&cell[place(design, t)], threads};
    Cells middle = {&cell[place(design, t / rest * threads + t % rest)], rest};
    Cells inner = {&cell[place(design, t * RADIX)], 1};
    float2 *row = &data[(size_t)blockIdx.x * design.length];
    float2 v[RADIX];

#pragma unroll
    for (int j = 0; j < RADIX; j++)
        v[j] = row[j * threads + t];
    butterfly_16(v);
    twiddle(v, design, tables.outer_twiddles, threads, t);
    put(v, design, outer);
    __syncthreads();

    take(v, design, middle);
    butterfly_16(v);
    twiddle(v, design, tables.middle_twiddles, rest, t % rest);
    put(v, design, middle);
    wait_for_neighbours(design);

    take(v, design, inner);
    butterflies(v, rest);
#pragma unroll
    for (int j = 0; j < RADIX; j++) {
        float gain = __ldg(&tables.gains[j * threads + t]);
        v[j] = conjugate(make_float2(v[j].x * gain, v[j].y * gain));
    }
    butterflies(v, rest);
    put(v, design, inner);
    wait_for_neighbours(design);

    take(v, design, middle);
    twiddle(v, design, tables.middle_twiddles, rest, t % rest);
    butterfly_16(v);
    put(v, design, middle);
    __syncthreads();

    take(v, design, outer);
    twiddle(v, design, tables.outer_twiddles, threads, t);
    butterfly_16(v);
#pragma unroll
    for (int j = 0; j < RADIX; j++)
        row[j * threads + t] = conjugate(v[j]);
}

/* __ldg promises that the tables do not change, and the 1 here that occupancy does not matter. The
 * compiler then keeps the twiddles in registers for the way back, which spares L1. */
#define FUSED_KERNEL(name, length, experiment)                                                     \
    static __global__ void __launch_bounds__((length) / RADIX, 1)                                  \
        name(float2 *data, FusedTables tables)                                                     \
    {                                                                                              \
        filter_row(data, tables, Design{length, experiment});                                      \
    }

FUSED_KERNEL(fused_256, 256, AS_IT_IS)
FUSED_KERNEL(fused_512, 512, AS_IT_IS)
FUSED_KERNEL(fused_1024, 1024, AS_IT_IS)
FUSED_KERNEL(fused_2048, 2048, AS_IT_IS)
FUSED_KERNEL(fused_4096, 4096, AS_IT_IS)
FUSED_KERNEL(fused_unpadded, 2048, UNPADDED)
FUSED_KERNEL(fused_sincosf, 2048, COMPUTED_TWIDDLES)
FUSED_KERNEL(fused_fewer_barriers, 2048, WARP_BARRIERS)

typedef void (*FusedKernel)(float2 *data, FusedTables tables);

static void launch_rows(const Filter *filter, FusedKernel kernel)
{
    int threads = filter->length / RADIX;
    size_t shared_bytes = (filter->length + threads) * sizeof(float2);
    kernel<<<filter->rows, threads, shared_bytes>>>((float2 *)filter->data, filter->fused);
}

static void launch_fused(void *problem)
{
    const FusedKernel kernels[] = {fused_256, fused_512, fused_1024, fused_2048, fused_4096};
    const Filter *filter = (const Filter *)problem;
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        if (filter->length == SHORTEST_FUSED << i)
            launch_rows(filter, kernels[i]);
}

static void launch_unpadded(void *problem)
{
    launch_rows((const Filter *)problem, fused_unpadded);
}

static void launch_sincosf(void *problem)
{
    launch_rows((const Filter *)problem, fused_sincosf);
}

static void launch_fewer_barriers(void *problem)
{
    launch_rows((const Filter *)problem, fused_fewer_barriers);
}

static const char *unless_2048(const void *problem)
{
    return ((const Filter *)problem)->length == 2048 ? NULL : "this experiment takes rows of 2048";
}

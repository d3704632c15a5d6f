/* Two cells a thread, so that every load and store moves 16 bytes. */

enum { WIDE_THREADS = 256 };

/* `plane` counts pairs of cells here. */
static __device__ __forceinline__ void update_pair(double2 *sums, const double2 *inputs,
                                                   size_t plane, int orders)
{
    double2 sum[SUMS];
#pragma unroll
    for (int s = 0; s < SUMS; s++)
        sum[s] = sums[s * plane];
#pragma unroll
    for (int order = 0; order < orders; order++) {
        const double2 *in = &inputs[order * INPUTS * plane];
        double2 w1 = in[W1 * plane], w2 = in[W2 * plane];
#pragma unroll
        for (int f = 0; f < FIELDS; f++) {
            double2 field = in[f * plane];
            sum[f].x -= field.x * w1.x;
            sum[f].y -= field.y * w1.y;
            sum[FIELDS + f].x += field.x * w2.x;
            sum[FIELDS + f].y += field.y * w2.y;
        }
    }
#pragma unroll
    for (int s = 0; s < SUMS; s++)
        sums[s * plane] = sum[s];
}

/* Blocks start roughly in the order of their numbers. Going backwards, a launch begins with the
 * cells that the launch before touched last, which are still in L2. */
static __global__ void __launch_bounds__(WIDE_THREADS)
    update_wide(double2 *__restrict__ sums, const double2 *__restrict__ inputs, size_t plane,
                bool backwards)
{
    size_t block = backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
    size_t pair = block * WIDE_THREADS + threadIdx.x;
    if (pair < plane)
        update_pair(&sums[pair], &inputs[pair], plane, 1);
}

static __global__ void __launch_bounds__(WIDE_THREADS)
    update_fused_wide(double2 *__restrict__ sums, const double2 *__restrict__ inputs, size_t plane)
{
    size_t pair = (size_t)blockIdx.x * WIDE_THREADS + threadIdx.x;
    if (pair < plane)
        update_pair(&sums[pair], &inputs[pair], plane, ORDERS);
}

static void sweep(const Waves *waves, bool backwards)
{
    size_t pairs = waves->plane / 2;
    update_wide<<<ceil_div(pairs, WIDE_THREADS), WIDE_THREADS>>>(
        (double2 *)waves->sums, (const double2 *)waves->inputs, pairs, backwards);
}

static void launch_wide(void *problem)
{
    sweep((const Waves *)problem, false);
}

static void launch_alternate(void *problem)
{
    Waves *waves = (Waves *)problem;
    waves->backwards = !waves->backwards;
    sweep(waves, waves->backwards);
}

static void launch_fused_wide(void *problem)
{
    const Waves *waves = (const Waves *)problem;
    size_t pairs = waves->plane / 2;
    update_fused_wide<<<ceil_div(pairs, WIDE_THREADS), WIDE_THREADS>>>(
        (double2 *)waves->sums, (const double2 *)waves->inputs, pairs);
}

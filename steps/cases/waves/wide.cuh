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

static void sweep(double *sums, const double *inputs, size_t plane, bool backwards)
{
    update_wide<<<ceil_div(plane / 2, WIDE_THREADS), WIDE_THREADS>>>(
        (double2 *)sums, (const double2 *)inputs, plane / 2, backwards);
}

static void launch_wide(void *problem)
{
    const Waves *waves = (const Waves *)problem;
    sweep(waves->sums, waves->inputs, waves->plane, false);
}

static Status count_from_zero(void *problem, int, Workspace *)
{
    ((Waves *)problem)->calls = 0;
    return STATUS_OK;
}

static void launch_alternate(void *problem)
{
    Waves *waves = (Waves *)problem;
    sweep(waves->sums, waves->inputs, waves->plane, waves->calls++ % 2 == 0);
}

static Status make_other_data(void *problem, int, Workspace *workspace)
{
    Waves *waves = (Waves *)problem;
    size_t count = (SUMS + INPUTS) * waves->plane;
    const double *values = random_doubles(workspace, count, "other data");
    waves->other_data =
        (double *)device_copy(workspace, values, count, sizeof(double), "other data");
    waves->calls = 0;
    return workspace->status;
}

/* Two sets of data take turns, and each is swept in alternate directions. */
static void launch_disturbed(void *problem)
{
    Waves *waves = (Waves *)problem;
    bool backwards = waves->calls / 2 % 2 == 0;
    if (waves->calls++ % 2 == 0)
        sweep(waves->sums, waves->inputs, waves->plane, backwards);
    else
        sweep(waves->other_data, &waves->other_data[SUMS * waves->plane], waves->plane, backwards);
}

static void launch_fused_wide(void *problem)
{
    const Waves *waves = (const Waves *)problem;
    size_t pairs = waves->plane / 2;
    update_fused_wide<<<ceil_div(pairs, WIDE_THREADS), WIDE_THREADS>>>(
        (double2 *)waves->sums, (const double2 *)waves->inputs, pairs);
}

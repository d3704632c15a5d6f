/* One order a launch: the kernel as it was asked about, with and without its shared memory. */

enum { TILE = 16 }; /* the question's blocks are 16 x 16 */

/* All ten loads come before the first store. The compiler cannot tell that the planes do not
 * overlap, so `lower[f] -= ...` in one loop would wait for memory ten times over. */
static __device__ __forceinline__ void update_cell(double *sums, size_t plane, const double *in,
                                                   size_t step)
{
    double old[SUMS];
#pragma unroll
    for (int s = 0; s < SUMS; s++)
        old[s] = sums[s * plane];
#pragma unroll
    for (int f = 0; f < FIELDS; f++) {
        double field = in[f * step];
        sums[f * plane] = old[f] - field * in[W1 * step];
        sums[(FIELDS + f) * plane] = old[FIELDS + f] + field * in[W2 * step];
    }
}

/* As asked. No thread reads a value that another put into shared memory. */
static __global__ void update_staged(double *__restrict__ sums, const double *__restrict__ inputs,
                                     int width, int height, size_t plane)
{
    extern __shared__ double staged[];
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    size_t cell = (size_t)y * width + x;
    unsigned tile = blockDim.x * blockDim.y;
    double *own = &staged[threadIdx.y * blockDim.x + threadIdx.x];
#pragma unroll
    for (int i = 0; i < INPUTS; i++)
        own[i * tile] = inputs[i * plane + cell];
    update_cell(&sums[cell], plane, own, tile);
}

static __global__ void update_direct(double *__restrict__ sums, const double *__restrict__ inputs,
                                     int width, int height, size_t plane)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    size_t cell = (size_t)y * width + x;
    double own[INPUTS];
#pragma unroll
    for (int i = 0; i < INPUTS; i++)
        own[i] = inputs[i * plane + cell];
    update_cell(&sums[cell], plane, own, 1);
}

static dim3 tiles(const Waves *waves)
{
    return dim3(ceil_div(waves->width, TILE), ceil_div(waves->height, TILE));
}

static void launch_order(const Waves *waves, int order)
{
    size_t shared_bytes = sizeof(double) * INPUTS * TILE * TILE;
    const double *inputs = &waves->inputs[waves->plane * INPUTS * order];
    update_staged<<<tiles(waves), dim3(TILE, TILE), shared_bytes>>>(
        waves->sums, inputs, waves->width, waves->height, waves->plane);
}

static void launch_original(void *problem)
{
    launch_order((const Waves *)problem, 0);
}

static void launch_no_shared(void *problem)
{
    const Waves *waves = (const Waves *)problem;
    update_direct<<<tiles(waves), dim3(TILE, TILE)>>>(waves->sums, waves->inputs, waves->width,
                                                      waves->height, waves->plane);
}

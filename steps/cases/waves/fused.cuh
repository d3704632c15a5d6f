/* Five orders in one pass. The sums stay in registers from the first order to the last, so they
 * cross the memory bus once in each direction and not five times. */

enum { FUSED_THREADS = 128 };

/* Four blocks on a multiprocessor leave a thread 128 registers: room for its 45 loads to be on
 * their way together. */
static __global__ void __launch_bounds__(FUSED_THREADS, 4)
    update_fused(double *__restrict__ sums, const double *__restrict__ inputs, size_t plane)
{
    size_t cell = (size_t)blockIdx.x * FUSED_THREADS + threadIdx.x;
    if (cell >= plane)
        return;
    double sum[SUMS];
#pragma unroll
    for (int s = 0; s < SUMS; s++)
        sum[s] = sums[s * plane + cell];
#pragma unroll
    for (int order = 0; order < ORDERS; order++) {
        const double *in = &inputs[order * INPUTS * plane + cell];
        double w1 = in[W1 * plane], w2 = in[W2 * plane];
#pragma unroll
        for (int f = 0; f < FIELDS; f++) {
            double field = in[f * plane];
            sum[f] -= field * w1;
            sum[FIELDS + f] += field * w2;
        }
    }
#pragma unroll
    for (int s = 0; s < SUMS; s++)
        sums[s * plane + cell] = sum[s];
}

static void launch_fused(void *problem)
{
    const Waves *waves = (const Waves *)problem;
    size_t blocks = ceil_div(waves->plane, FUSED_THREADS);
    update_fused<<<blocks, FUSED_THREADS>>>(waves->sums, waves->inputs, waves->plane);
}

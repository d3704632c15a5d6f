/* The formula as it stands: a block for each element, its threads sharing the points. */

enum {
    ELEMENT_THREADS = 128,
    PARTS = 4 /* of an element: the real and imaginary sums with B, and with B' */
};

/* Leaves the block's totals in thread 0. */
static __device__ __forceinline__ void add_across_block(double sums[PARTS])
{
    __shared__ double of_warp[ELEMENT_THREADS / WARP][PARTS];
    for (int part = 0; part < PARTS; part++) {
        for (int distance = WARP / 2; distance > 0; distance /= 2)
            sums[part] += __shfl_xor_sync(ALL_LANES, sums[part], distance);
        if (threadIdx.x % WARP == 0)
            of_warp[threadIdx.x / WARP][part] = sums[part];
    }
    __syncthreads();
    if (threadIdx.x == 0)
        for (int warp = 1; warp < ELEMENT_THREADS / WARP; warp++)
            for (int part = 0; part < PARTS; part++)
                sums[part] += of_warp[warp][part];
}

/* With `j_inner`, neighbouring threads step the second quadrature index, as the innermost loop of
 * the question does. Their points are then `first_points` apart. */
static __device__ __forceinline__ void sum_element(double2 *matrix, const Model *model,
                                                   int target_step, bool j_inner)
{
    const State *p = &model->state[blockIdx.x], *t = &model->state[blockIdx.y * target_step];
    int pa = angular_row(model, p->l, p->m), pb = angular_row(model, t->l, t->m);
    int a = radial_row(model, p->k, p->l), b = radial_row(model, t->k, t->l);
    int j = j_row(model, t->m, p->m);
    const Table *table = model->table;

    double sums[PARTS] = {0};
#pragma unroll 4
    for (int n = threadIdx.x; n < model->points; n += ELEMENT_THREADS) {
        int across = model->second_points;
        int q = j_inner ? n / across + model->first_points * (n % across) : n;
        double2 z = ((const double2 *)model->z)[q];
        double real = look_up(table[PA], pa, q) * look_up(table[PB], pb, q) *
                      look_up(table[J], j, q) * look_up(table[A], a, q);
        double with_b = real * look_up(table[B], b, q);
        double with_b_prime = real * look_up(table[B_PRIME], b, q);
        sums[0] += z.x * with_b;
        sums[1] += z.y * with_b;
        sums[2] += z.x * with_b_prime;
        sums[3] += z.y * with_b_prime;
    }
    add_across_block(sums);
    if (threadIdx.x == 0) {
        double2 sum = make_double2(with_charges(sums[0], sums[2]), with_charges(sums[1], sums[3]));
        matrix[(size_t)blockIdx.y * model->states + blockIdx.x] = finish(sum, p, t);
    }
}

/* Before CUDA 12.4, registers are capped by asking for blocks to share the 65,536 there are. */
#ifndef __maxnreg__
#define __maxnreg__(most) __launch_bounds__(ELEMENT_THREADS, 65536 / ELEMENT_THREADS / (most))
#endif

/* 255 registers is the most that a thread can have: no cap at all. */
static __global__ void __maxnreg__(255) sum_as_asked(double2 *matrix, Model model, int target_step)
{
    sum_element(matrix, &model, target_step, true);
}

static __global__ void __maxnreg__(64) sum_capped_64(double2 *matrix, Model model, int target_step)
{
    sum_element(matrix, &model, target_step, true);
}

static __global__ void __maxnreg__(32) sum_capped_32(double2 *matrix, Model model, int target_step)
{
    sum_element(matrix, &model, target_step, true);
}

static __global__ void __maxnreg__(255) sum_stride_1(double2 *matrix, Model model, int target_step)
{
    sum_element(matrix, &model, target_step, false);
}

typedef void (*ElementKernel)(double2 *matrix, Model model, int target_step);

static void launch_slice(void *problem, ElementKernel kernel, bool q_fastest)
{
    const Coupling *coupling = (const Coupling *)problem;
    Model model = q_fastest ? coupling->q_fastest : coupling->q_slowest;
    dim3 elements(model.states, coupling->slice);
    kernel<<<elements, ELEMENT_THREADS>>>((double2 *)coupling->matrix, model, coupling->slice_step);
}

static void launch_original(void *problem)
{
    launch_slice(problem, sum_as_asked, false);
}

static void launch_capped_64(void *problem)
{
    launch_slice(problem, sum_capped_64, false);
}

static void launch_capped_32(void *problem)
{
    launch_slice(problem, sum_capped_32, false);
}

static void launch_reordered(void *problem)
{
    launch_slice(problem, sum_as_asked, true);
}

static void launch_stride_1(void *problem)
{
    launch_slice(problem, sum_stride_1, true);
}

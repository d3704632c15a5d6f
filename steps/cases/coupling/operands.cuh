/* The algebra. Among projectiles with one m_p, each factor of the sum depends on p or on t, never
 * on both:
 *
 *     projectiles(p, q) = z Pa A                                two rows: real and imaginary
 *     targets(t, q)     = Pb J(m_t - m_p) (Zt Zp / R B - Zt B')   one real row
 *
 * so their rows of V are one real matrix product. These kernels build its two operands, and finish
 * what it leaves. */

enum {
    BUILD_THREADS = 256,
    K_BATCH = 8 /* radial functions that a thread holds: two loads then serve eight stores */
};

/* B and B' always appear together. Combining them once halves what each build must read. */
static __global__ void combine_radial(double *radial, Model model)
{
    int q = blockIdx.x * BUILD_THREADS + threadIdx.x;
    int row = blockIdx.y;
    if (q < model.points)
        radial[row * model.points + q] =
            with_charges(look_up(model.table[B], row, q), look_up(model.table[B_PRIME], row, q));
}

static __global__ void build_projectiles(double *projectiles, Model model, int first)
{
    int q = blockIdx.x * BUILD_THREADS + threadIdx.x;
    if (q >= model.points)
        return;
    size_t number = first + blockIdx.y;
    const State *p = &model.state[number];
    double2 z = ((const double2 *)model.z)[q];
    double real = look_up(model.table[PA], angular_row(&model, p->l, p->m), q) *
                  look_up(model.table[A], radial_row(&model, p->k, p->l), q);
    projectiles[2 * number * model.points + q] = z.x * real;
    projectiles[(2 * number + 1) * model.points + q] = z.y * real;
}

/* A thread takes one point, one l and a batch of k, and goes through every m. */
static __global__ void build_targets(double *__restrict__ targets,
                                     const double *__restrict__ radial, Model model, int m_p)
{
    int q = blockIdx.x * BUILD_THREADS + threadIdx.x;
    int first_k = blockIdx.y * K_BATCH;
    int l = model.l_count - 1 - blockIdx.z; /* the longest loops start first */
    int count = model.k_count - l - first_k;
    if (q >= model.points || count <= 0)
        return;
    double held[K_BATCH];
#pragma unroll
    for (int i = 0; i < K_BATCH; i++)
        held[i] = i < count ? radial[radial_row(&model, first_k + i, l) * model.points + q] : 0;
    for (int m = -l; m <= l; m++) {
        int row = angular_row(&model, l, m);
        double angular =
            look_up(model.table[PB], row, q) * look_up(model.table[J], j_row(&model, m, m_p), q);
        size_t first = model.first_state[row] + first_k;
#pragma unroll
        for (int i = 0; i < K_BATCH; i++)
            if (i < count)
                targets[(first + i) * model.points + q] = angular * held[i];
    }
}

static __global__ void finish_group(double2 *matrix, Model model, int first, int count)
{
    int p = first + blockIdx.x * blockDim.x + threadIdx.x;
    int t = blockIdx.y * blockDim.y + threadIdx.y;
    if (p >= first + count || t >= model.states)
        return;
    double2 *element = &matrix[(size_t)t * model.states + p];
    *element = finish(*element, &model.state[p], &model.state[t]);
}

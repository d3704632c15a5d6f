/* The side question: in c(l, k) = sum over j of a(j, l) b(j, k), which index should be contiguous?
 * A thread takes one element of c, and neighbouring threads take neighbouring l. */

enum { SIDE_THREADS = 128 };

static __device__ __forceinline__ void dot_element(double2 *c, const double2 *a, const double2 *b,
                                                   int n, int j_step, int other_step)
{
    int index = blockIdx.x * SIDE_THREADS + threadIdx.x;
    int l = index % n, k = index / n;
    if (k >= n)
        return;
    double2 sum = make_double2(0, 0);
    for (int j = 0; j < n; j++) {
        double2 from_a = a[j * j_step + l * other_step];
        double2 from_b = b[j * j_step + k * other_step];
        sum.x += from_a.x * from_b.x - from_a.y * from_b.y;
        sum.y += from_a.x * from_b.y + from_a.y * from_b.x;
    }
    c[index] = sum;
}

/* The CPU's habit: each thread's loop walks through memory. A warp's loads are n apart. */
static __global__ void dot_along_loop(double2 *__restrict__ c, const double2 *__restrict__ a,
                                      const double2 *__restrict__ b, int n)
{
    dot_element(c, a, b, n, 1, n);
}

/* The GPU's: each thread's loop jumps, and a warp's loads are neighbours. */
static __global__ void dot_across_threads(double2 *__restrict__ c, const double2 *__restrict__ a,
                                          const double2 *__restrict__ b, int n)
{
    dot_element(c, a, b, n, n, 1);
}

static void launch_along_loop(void *problem)
{
    const Coupling *coupling = (const Coupling *)problem;
    Side side = coupling->side;
    dot_along_loop<<<ceil_div(side.n * side.n, SIDE_THREADS), SIDE_THREADS>>>(
        (double2 *)coupling->matrix, (const double2 *)side.a_j_first,
        (const double2 *)side.b_j_first, side.n);
}

static void launch_across_threads(void *problem)
{
    const Coupling *coupling = (const Coupling *)problem;
    Side side = coupling->side;
    dot_across_threads<<<ceil_div(side.n * side.n, SIDE_THREADS), SIDE_THREADS>>>(
        (double2 *)coupling->matrix, (const double2 *)side.a_j_last, (const double2 *)side.b_j_last,
        side.n);
}

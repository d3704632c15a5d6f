/* The multiply alone: the kernel as it was asked about, and three pieces of advice that it drew. */

enum {
    THREADS = 256,
    KEPT_ROWS = 32,       /* that a thread of multiply_columns takes */
    CONSTANT_GAINS = 4096 /* the longest filter that is kept in constant memory */
};

static __constant__ float constant_gains[CONSTANT_GAINS];

static __device__ __forceinline__ float2 scaled(float2 value, float gain)
{
    return make_float2(value.x * gain, value.y * gain);
}

/* As asked: an element a thread, in blocks 16 wide and 32 high. */
static __global__ void multiply_elements(float2 *data, const float *gains, int length, int rows)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < length && y < rows)
        data[(size_t)y * length + x] = scaled(data[(size_t)y * length + x], gains[x]);
}

/* Constant memory serves a warp one address at a time, and this warp asks for 16. */
static __global__ void multiply_constant(float2 *data, const float *, int length, int rows)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < length && y < rows)
        data[(size_t)y * length + x] = scaled(data[(size_t)y * length + x], constant_gains[x]);
}

/* A thread keeps its gain for 32 rows. */
static __global__ void multiply_columns(float2 *data, const float *gains, int length, int rows)
{
    int x = blockIdx.x * THREADS + threadIdx.x;
    int first = blockIdx.y * KEPT_ROWS;
    if (x >= length)
        return;
    float gain = gains[x];
    float2 *column = &data[(size_t)first * length + x];
    float2 values[KEPT_ROWS];
#pragma unroll
    for (int i = 0; i < KEPT_ROWS; i++)
        values[i] = first + i < rows ? column[i * length] : make_float2(0, 0);
#pragma unroll
    for (int i = 0; i < KEPT_ROWS; i++)
        if (first + i < rows)
            column[i * length] = scaled(values[i], gain);
}

/* Two elements a thread, in one 16-byte load and one store. */
static __global__ void multiply_pairs(float2 *data, const float *gains, int length, int)
{
    int x = 2 * (blockIdx.x * THREADS + threadIdx.x);
    if (x >= length)
        return;
    float4 *pair = (float4 *)&data[(size_t)blockIdx.y * length + x];
    float4 value = *pair;
    float2 gain = *(const float2 *)&gains[x];
    *pair = make_float4(value.x * gain.x, value.y * gain.x, value.z * gain.y, value.w * gain.y);
}

typedef struct {
    void (*kernel)(float2 *data, const float *gains, int length, int rows);
    int threads_x, threads_y;
    int columns, rows; /* that a block covers */
} Multiplier;

static const Multiplier as_asked = {multiply_elements, 16, 32, 16, 32};
static const Multiplier from_constant = {multiply_constant, 16, 32, 16, 32};
static const Multiplier by_columns = {multiply_columns, THREADS, 1, THREADS, KEPT_ROWS};
static const Multiplier by_pairs = {multiply_pairs, THREADS, 1, 2 * THREADS, 1};

/* Rows `first` to `end`, in one launch unless they are too many for a grid's y. */
static void multiply_rows(const Filter *filter, Multiplier way, const float *gains, size_t first,
                          size_t end, cudaStream_t stream)
{
    size_t most = (size_t)MAX_GRID_Y * way.rows;
    for (; first < end; first += most) {
        int rows = (int)smaller(most, end - first);
        dim3 blocks(ceil_div(filter->length, way.columns), ceil_div(rows, way.rows));
        float2 *data = (float2 *)filter->data + first * filter->length;
        void (*kernel)(float2 *, const float *, int, int) = way.kernel;
        kernel<<<blocks, dim3(way.threads_x, way.threads_y), 0, stream>>>(data, gains,
                                                                          filter->length, rows);
    }
}

static void multiply_all(void *problem, Multiplier way)
{
    const Filter *filter = (const Filter *)problem;
    multiply_rows(filter, way, filter->gains, 0, filter->rows, 0);
}

static void launch_original(void *problem)
{
    multiply_all(problem, as_asked);
}

static void launch_constant(void *problem)
{
    multiply_all(problem, from_constant);
}

static void launch_columns(void *problem)
{
    multiply_all(problem, by_columns);
}

static void launch_pairs(void *problem)
{
    multiply_all(problem, by_pairs);
}

static Status upload_constant_gains(void *problem, int, Workspace *)
{
    const Filter *filter = (const Filter *)problem;
    size_t bytes = filter->length * sizeof(float);
    CUDA_CHECK(cudaMemcpyToSymbol(constant_gains, filter->host_gains, bytes));
    return STATUS_OK;
}

static const char *too_long_for_constant(const void *problem)
{
    bool fits = ((const Filter *)problem)->length <= CONSTANT_GAINS;
    return fits ? NULL : "the array in constant memory holds 4096 gains";
}

static const char *unless_even(const void *problem)
{
    return ((const Filter *)problem)->length % 2 == 0 ? NULL : "pairs need rows of an even length";
}

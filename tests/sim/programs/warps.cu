/* What threads do together. All of it is sound, and holds on a GPU of sm_80 or later too. */
#include "scenario.h"

#include <cuda_bf16.h>
#include <cuda_pipeline.h>

__global__ void shuffle(int (*results)[WARP], double *sums)
{
    int lane = threadIdx.x;
    results[0][lane] = __shfl_sync(ALL_LANES, lane, 11, 8);
    results[1][lane] = __shfl_up_sync(ALL_LANES, lane, 3, 16);
    results[2][lane] = __shfl_down_sync(ALL_LANES, lane, 3);
    results[3][lane] = __shfl_xor_sync(ALL_LANES, -lane, 5);
    double sum = lane + 0.5;
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    sums[lane] = sum;
}

static void shuffles(void)
{
    int(*results)[WARP] = (int(*)[WARP])zeros<int>(4 * WARP);
    double *sums = zeros<double>(WARP);
    shuffle<<<1, WARP>>>(results, sums);
    finish();
    for (int lane = 0; lane < WARP; lane++) {
        EXPECT(results[0][lane] == lane / 8 * 8 + 3);
        EXPECT(results[1][lane] == (lane % 16 < 3 ? lane : lane - 3));
        EXPECT(results[2][lane] == (lane + 3 < WARP ? lane + 3 : lane));
        EXPECT(results[3][lane] == -(lane ^ 5) && sums[lane] == 512);
    }
}

__global__ void vote(unsigned (*results)[WARP])
{
    int lane = threadIdx.x;
    results[0][lane] = __ballot_sync(ALL_LANES, lane % 2);
    results[1][lane] = __any_sync(ALL_LANES, lane == 7) + 2 * __all_sync(ALL_LANES, lane != 7);
    unsigned same = results[2][lane] = __match_any_sync(ALL_LANES, lane % 4);
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
    results[3][lane] = __reduce_add_sync(same, lane) + __reduce_min_sync(same, -lane);
#endif
    results[4][lane] = __syncthreads_count(lane < 5) + 100 * __syncthreads_and(same != 0) +
                       1000 * __syncthreads_or(lane > WARP);
    if (lane >= 20)
        return;
    results[5][lane] = __ballot_sync(0xfffff, 1);
}

static void votes(void)
{
    unsigned(*results)[WARP] = (unsigned(*)[WARP])zeros<unsigned>(6 * WARP);
    vote<<<1, WARP>>>(results);
    finish();
    for (unsigned lane = 0; lane < WARP; lane++) {
        EXPECT(results[0][lane] == 0xaaaaaaaa && results[1][lane] == 1);
        EXPECT(results[2][lane] == 0x11111111U << lane % 4);
        EXPECT(results[3][lane] == 112 + 8 * (lane % 4) - (28 + lane % 4));
        EXPECT(results[4][lane] == 105 && results[5][lane] == (lane < 20 ? 0xfffff : 0));
    }
}

/* Lane 0 tells lane 1, which tells lane 2 where to look; and neighbours write neighbouring bytes.
 */
__global__ void pass_on(int *result, uint8_t *bytes)
{
    __shared__ int message;
    int lane = threadIdx.x;
    bytes[lane] = lane;
    if (lane == 0)
        message = 42;
    if (lane <= 1)
        __syncwarp(0x3);
    if (lane == 1 || lane == 2)
        __syncwarp(0x6);
    if (lane == 2)
        *result = message + bytes[0];
}

static void partial_syncs(void)
{
    int *result = zeros<int>(1);
    pass_on<<<1, WARP>>>(result, zeros<uint8_t>(WARP));
    finish();
    EXPECT(*result == 42);
}

__host__ __device__ static float a_at(int row, int k)
{
    return (float)((row * 7 + k * 3) % 11 - 5);
}

/* Columns 1 and 6 are the same, and their sums need rounding. */
__host__ __device__ static float b_at(int k, int column)
{
    return column % 5 == 1 ? ldexpf((float)(129 + 2 * k), -2 * k) : (float)((k + column * 5) % 7);
}

__global__ void multiply(float (*product)[8])
{
    int g = threadIdx.x / 4, k = threadIdx.x % 4 * 2;
    unsigned a[4];
    for (int i = 0; i < 4; i++)
        a[i] =
            pack_bf16(a_at(g + i % 2 * 8, k + i / 2 * 8), a_at(g + i % 2 * 8, k + i / 2 * 8 + 1));
    float sums[4] = {1, 1, 1, 1};
    mma_bf16(sums, a, pack_bf16(b_at(k, g), b_at(k + 1, g)),
             pack_bf16(b_at(k + 8, g), b_at(k + 9, g)));
    for (int i = 0; i < 4; i++)
        product[g + i / 2 * 8][k + i % 2] = sums[i];
}

static void tensor_cores(void)
{
    float(*product)[8] = (float(*)[8])zeros<float>(16 * 8);
    multiply<<<1, WARP>>>(product);
    finish();
    for (int row = 0; row < 16; row++) {
        for (int column = 0; column < 8; column++) {
            double sum = 1;
            for (int k = 0; k < 16; k++)
                sum += (double)a_at(row, k) * b_at(k, column);
            EXPECT(fabs(product[row][column] - sum) <= (column % 5 == 1 ? 1e-3 : 0));
        }
        EXPECT(product[row][1] == product[row][6]);
    }
}

__global__ void split(float value, float *parts)
{
    __nv_bfloat162 high = __floats2bfloat162_rn(value, -value);
    parts[0] = __low2float(high);
    parts[1] = __bfloat162float(high.y);
    parts[2] = __bfloat162float(__float2bfloat16(value - parts[0]));
}

static void bf16(void)
{
    float *parts = zeros<float>(3);
    split<<<1, 1>>>(1 + 0x1p-10F, parts);
    finish();
    EXPECT(parts[0] == 1 && parts[1] == -1 && parts[2] == 0x1p-10F);
}

__global__ void copy_in_batches(const float *from, float *to)
{
    __shared__ __align__(16) float staged[2][4 * WARP];
    int mine = 4 * threadIdx.x, next = (mine + 4) % (4 * WARP);
    copy_async_16(&staged[0][mine], &from[mine]);
    copy_async_commit();
    __pipeline_memcpy_async(&staged[1][mine], &from[mine], 16, 8);
    __pipeline_commit();
    copy_async_wait(1);
    __syncwarp();
    to[threadIdx.x] = staged[0][next];
    __pipeline_wait_prior(0);
    to[threadIdx.x] += staged[1][mine + 1] + staged[1][mine + 2];
}

static void asynchronous_copies(void)
{
    float *from = zeros<float>(4 * WARP), *to = zeros<float>(WARP);
    for (int i = 0; i < 4 * WARP; i++)
        from[i] = (float)i;
    copy_in_batches<<<1, WARP>>>(from, to);
    finish();
    for (int lane = 0; lane < WARP; lane++)
        EXPECT(to[lane] == (float)(4 * ((lane + 1) % WARP) + 4 * lane + 1));
}

int main(int argc, char **argv)
{
    const Scenario scenarios[] = {
        SCENARIO(shuffles),     SCENARIO(votes), SCENARIO(partial_syncs),
        SCENARIO(tensor_cores), SCENARIO(bf16),  SCENARIO(asynchronous_copies),
    };
    return run_scenarios(argc, argv, scenarios);
}

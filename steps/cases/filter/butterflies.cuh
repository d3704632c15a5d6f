/* Small Fourier transforms in registers, each built from smaller ones. Values go in and come out
 * in their natural order. Every index is known when compiling, so moving a value costs nothing. */

static __device__ __forceinline__ float2 plus(float2 a, float2 b)
{
    return make_float2(a.x + b.x, a.y + b.y);
}

static __device__ __forceinline__ float2 minus(float2 a, float2 b)
{
    return make_float2(a.x - b.x, a.y - b.y);
}

static __device__ __forceinline__ float2 times(float2 a, float2 b)
{
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

static __device__ __forceinline__ float2 conjugate(float2 a)
{
    return make_float2(a.x, -a.y);
}

/* a * exp(-2 pi i sixteenths / 16): so many sixteenths of a turn, clockwise. */
static __device__ __forceinline__ float2 turn(float2 a, int sixteenths)
{
    const float cos_1 = 0.92387953251F, cos_2 = 0.70710678119F, cos_3 = 0.38268343237F;
    for (int quarter = 0; quarter < sixteenths / 4; quarter++)
        a = make_float2(a.y, -a.x);
    if (sixteenths % 4 == 1)
        return times(a, make_float2(cos_1, -cos_3));
    if (sixteenths % 4 == 2)
        return make_float2((a.x + a.y) * cos_2, (a.y - a.x) * cos_2);
    if (sixteenths % 4 == 3)
        return times(a, make_float2(cos_3, -cos_1));
    return a;
}

static __device__ __forceinline__ void butterfly_2(float2 *v)
{
    float2 sum = plus(v[0], v[1]);
    v[1] = minus(v[0], v[1]);
    v[0] = sum;
}

static __device__ __forceinline__ void butterfly_4(float2 *v)
{
    float2 even[2] = {v[0], v[2]}, odd[2] = {v[1], v[3]};
    butterfly_2(even);
    butterfly_2(odd);
#pragma unroll
    for (int k = 0; k < 2; k++) {
        v[k] = plus(even[k], turn(odd[k], 4 * k));
        v[k + 2] = minus(even[k], turn(odd[k], 4 * k));
    }
}

static __device__ __forceinline__ void butterfly_8(float2 *v)
{
    float2 even[4] = {v[0], v[2], v[4], v[6]}, odd[4] = {v[1], v[3], v[5], v[7]};
    butterfly_4(even);
    butterfly_4(odd);
#pragma unroll
    for (int k = 0; k < 4; k++) {
        v[k] = plus(even[k], turn(odd[k], 2 * k));
        v[k + 4] = minus(even[k], turn(odd[k], 2 * k));
    }
}

static __device__ __forceinline__ void butterfly_16(float2 *v)
{
    float2 even[8] = {v[0], v[2], v[4], v[6], v[8], v[10], v[12], v[14]};
    float2 odd[8] = {v[1], v[3], v[5], v[7], v[9], v[11], v[13], v[15]};
    butterfly_8(even);
    butterfly_8(odd);
#pragma unroll
    for (int k = 0; k < 8; k++) {
        v[k] = plus(even[k], turn(odd[k], k));
        v[k + 8] = minus(even[k], turn(odd[k], k));
    }
}

/* Transforms each run of `size` among 16 values. A run of one is its own transform. */
static __device__ __forceinline__ void butterflies(float2 v[RADIX], int size)
{
#pragma unroll
    for (int first = 0; first < RADIX; first += size) {
        if (size == 2)
            butterfly_2(&v[first]);
        if (size == 4)
            butterfly_4(&v[first]);
        if (size == 8)
            butterfly_8(&v[first]);
        if (size == 16)
            butterfly_16(&v[first]);
    }
}

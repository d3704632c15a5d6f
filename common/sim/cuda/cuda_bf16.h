/* bf16 values and their conversions. Arithmetic on them goes through float. */
#ifndef SIM_CUDA_BF16_H
#define SIM_CUDA_BF16_H

inline namespace simulated
{

struct __nv_bfloat16 {
    unsigned short bits;

    __nv_bfloat16() = default;
    SIM_INLINE __nv_bfloat16(float value) : bits(sim_round_to_bf16(value))
    {
    }
    SIM_INLINE operator float() const
    {
        return __uint_as_float((unsigned)bits << 16);
    }
};

struct alignas(4) __nv_bfloat162 {
    __nv_bfloat16 x, y;
    SIM_COPIED_WHOLE(__nv_bfloat162, unsigned short, 2)
    SIM_INLINE __nv_bfloat162(__nv_bfloat16 a, __nv_bfloat16 b) : x(a), y(b)
    {
    }
};

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

/* clang-format off */
SIM_FUNCTION(nv_bfloat16, __float2bfloat16(float x), x)
SIM_FUNCTION(nv_bfloat16, __float2bfloat16_rn(float x), x)
SIM_FUNCTION(float, __bfloat162float(nv_bfloat16 x), x)
SIM_FUNCTION(unsigned short, __bfloat16_as_ushort(nv_bfloat16 x), x.bits)
SIM_FUNCTION(nv_bfloat16, __ushort_as_bfloat16(unsigned short x), sim_bits<nv_bfloat16>(x))
SIM_FUNCTION(nv_bfloat16, __float2bfloat16_rz(float x),
             __ushort_as_bfloat16(__float_as_uint(x) >> 16))
SIM_FUNCTION(nv_bfloat162, __floats2bfloat162_rn(float low, float high), {low, high})
SIM_FUNCTION(nv_bfloat162, __float22bfloat162_rn(float2 pair), {pair.x, pair.y})
SIM_FUNCTION(nv_bfloat162, __halves2bfloat162(nv_bfloat16 low, nv_bfloat16 high), {low, high})
SIM_FUNCTION(float2, __bfloat1622float2(const nv_bfloat162 &pair), {pair.x, pair.y})
SIM_FUNCTION(float, __low2float(const nv_bfloat162 &pair), pair.x)
SIM_FUNCTION(float, __high2float(const nv_bfloat162 &pair), pair.y)
SIM_FUNCTION(nv_bfloat16, __low2bfloat16(const nv_bfloat162 &pair), pair.x)
SIM_FUNCTION(nv_bfloat16, __high2bfloat16(const nv_bfloat162 &pair), pair.y)
/* clang-format on */

} // namespace simulated

#endif

/* CUDA's mathematical and bit functions that the C library lacks. The fast approximations, such as
 * __sinf, are as exact here as the functions that they approximate. */
#ifndef SIM_CUDA_ARITHMETIC_H
#define SIM_CUDA_ARITHMETIC_H

inline namespace simulated
{

/* The bytes of `from` as another type; any further ones are zero. */
template <class To, class From> SIM_INLINE To sim_bits(From from)
{
    To to = {};
    __builtin_memcpy((void *)&to, (const void *)&from,
                     sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

/* Mixed types give what their sum would, and NaN loses, as in CUDA's overloads. */
template <class A, class B> SIM_INLINE constexpr auto min(A a, B b) -> decltype(a + b)
{
    decltype(a + b) first = a, second = b;
    return second < first || first != first ? second : first;
}

template <class A, class B> SIM_INLINE constexpr auto max(A a, B b) -> decltype(a + b)
{
    decltype(a + b) first = a, second = b;
    return second > first || first != first ? second : first;
}

/* sin(pi x), exact at the multiples of a half. */
inline double sim_sinpi(double x)
{
    double whole = nearbyint(x), sine = sin(M_PI * (x - whole));
    return fmod(whole, 2) == 0 ? sine : -sine;
}

/* A GPU saturates where C is undefined, and turns NaN into 0. */
template <class Integer> SIM_INLINE Integer sim_saturate(double x, double least, double most)
{
    return x != x ? 0 : (Integer)fmin(fmax(x, least), most);
}

#define SIM_FUNCTION(Result, signature, ...)                                                       \
    SIM_INLINE Result signature                                                                    \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }

/* clang-format off */
SIM_FUNCTION(unsigned, umin(unsigned a, unsigned b), min(a, b))
SIM_FUNCTION(unsigned, umax(unsigned a, unsigned b), max(a, b))

SIM_FUNCTION(float, rsqrtf(float x), (float)(1 / sqrt((double)x)))
SIM_FUNCTION(double, rsqrt(double x), 1 / sqrt(x))
SIM_FUNCTION(double, sinpi(double x), sim_sinpi(x))
SIM_FUNCTION(double, cospi(double x), sim_sinpi(0.5 - fabs(remainder(x, 2))))
SIM_FUNCTION(float, sinpif(float x), (float)sinpi(x))
SIM_FUNCTION(float, cospif(float x), (float)cospi(x))
SIM_FUNCTION(void, sincospi(double x, double *s, double *c), (void)(*s = sinpi(x), *c = cospi(x)))
SIM_FUNCTION(void, sincospif(float x, float *s, float *c), (void)(*s = sinpif(x), *c = cospif(x)))
SIM_FUNCTION(void, __sincosf(float x, float *s, float *c), (void)(*s = sinf(x), *c = cosf(x)))
SIM_FUNCTION(float, __sinf(float x), sinf(x))
SIM_FUNCTION(float, __cosf(float x), cosf(x))
SIM_FUNCTION(float, __tanf(float x), tanf(x))
SIM_FUNCTION(float, __expf(float x), expf(x))
SIM_FUNCTION(float, __logf(float x), logf(x))
SIM_FUNCTION(float, __log2f(float x), log2f(x))
SIM_FUNCTION(float, __powf(float x, float y), powf(x, y))
SIM_FUNCTION(float, __fdividef(float a, float b), a / b)
SIM_FUNCTION(float, fdividef(float a, float b), a / b)
SIM_FUNCTION(float, __saturatef(float x), fminf(fmaxf(x, 0), 1))

SIM_FUNCTION(float, __fadd_rn(float a, float b), a + b)
SIM_FUNCTION(float, __fsub_rn(float a, float b), a - b)
SIM_FUNCTION(float, __fmul_rn(float a, float b), a * b)
SIM_FUNCTION(float, __fdiv_rn(float a, float b), a / b)
SIM_FUNCTION(float, __fmaf_rn(float a, float b, float c), fmaf(a, b, c))
SIM_FUNCTION(float, __frcp_rn(float x), 1 / x)
SIM_FUNCTION(float, __fsqrt_rn(float x), sqrtf(x))
SIM_FUNCTION(float, __frsqrt_rn(float x), rsqrtf(x))
SIM_FUNCTION(double, __dadd_rn(double a, double b), a + b)
SIM_FUNCTION(double, __dsub_rn(double a, double b), a - b)
SIM_FUNCTION(double, __dmul_rn(double a, double b), a * b)
SIM_FUNCTION(double, __ddiv_rn(double a, double b), a / b)
SIM_FUNCTION(double, __fma_rn(double a, double b, double c), fma(a, b, c))

SIM_FUNCTION(int, __float2int_rn(float x), sim_saturate<int>(nearbyintf(x), INT_MIN, INT_MAX))
SIM_FUNCTION(int, __float2int_rz(float x), sim_saturate<int>(x, INT_MIN, INT_MAX))
SIM_FUNCTION(int, __float2int_rd(float x), sim_saturate<int>(floorf(x), INT_MIN, INT_MAX))
SIM_FUNCTION(int, __float2int_ru(float x), sim_saturate<int>(ceilf(x), INT_MIN, INT_MAX))
SIM_FUNCTION(unsigned, __float2uint_rn(float x), sim_saturate<unsigned>(nearbyintf(x), 0, UINT_MAX))
SIM_FUNCTION(unsigned, __float2uint_rz(float x), sim_saturate<unsigned>(x, 0, UINT_MAX))
SIM_FUNCTION(float, __int2float_rn(int x), (float)x)
SIM_FUNCTION(float, __uint2float_rn(unsigned x), (float)x)
SIM_FUNCTION(float, __double2float_rn(double x), (float)x)

SIM_FUNCTION(int, __float_as_int(float x), sim_bits<int>(x))
SIM_FUNCTION(unsigned, __float_as_uint(float x), sim_bits<unsigned>(x))
SIM_FUNCTION(float, __int_as_float(int x), sim_bits<float>(x))
SIM_FUNCTION(float, __uint_as_float(unsigned x), sim_bits<float>(x))
SIM_FUNCTION(long long, __double_as_longlong(double x), sim_bits<long long>(x))
SIM_FUNCTION(double, __longlong_as_double(long long x), sim_bits<double>(x))
SIM_FUNCTION(int, __double2hiint(double x), (int)(sim_bits<uint64_t>(x) >> 32))
SIM_FUNCTION(int, __double2loint(double x), (int)sim_bits<uint64_t>(x))
SIM_FUNCTION(uint64_t, sim_join(unsigned high, unsigned low), (uint64_t)high << 32 | low)
SIM_FUNCTION(double, __hiloint2double(int high, int low), sim_bits<double>(sim_join(high, low)))

SIM_FUNCTION(int, __popc(unsigned x), __builtin_popcount(x))
SIM_FUNCTION(int, __popcll(unsigned long long x), __builtin_popcountll(x))
SIM_FUNCTION(int, __ffs(int x), __builtin_ffs(x))
SIM_FUNCTION(int, __ffsll(long long x), __builtin_ffsll(x))
SIM_FUNCTION(int, __clz(int x), x ? __builtin_clz(x) : 32)
SIM_FUNCTION(int, __clzll(long long x), x ? __builtin_clzll(x) : 64)
SIM_FUNCTION(int, __mulhi(int a, int b), (int)((int64_t)a * b >> 32))
SIM_FUNCTION(unsigned, __umulhi(unsigned a, unsigned b), (unsigned)((uint64_t)a * b >> 32))
SIM_FUNCTION(unsigned, __funnelshift_l(unsigned low, unsigned high, unsigned by),
             (unsigned)(sim_join(high, low) << (by & 31) >> 32))
SIM_FUNCTION(unsigned, __funnelshift_r(unsigned low, unsigned high, unsigned by),
             (unsigned)(sim_join(high, low) >> (by & 31)))
/* clang-format on */

SIM_INLINE unsigned __brev(unsigned x)
{
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; bit++)
        reversed = reversed << 1 | (x >> bit & 1);
    return reversed;
}

SIM_INLINE unsigned __byte_perm(unsigned low, unsigned high, unsigned choices)
{
    unsigned chosen = 0;
    for (int byte = 0; byte < 4; byte++)
        chosen |= (unsigned)(sim_join(high, low) >> (choices >> 4 * byte & 7) * 8 & 0xff)
                  << 8 * byte;
    return chosen;
}

/* The nearest bf16, ties to even. */
SIM_INLINE unsigned short sim_round_to_bf16(float x)
{
    unsigned bits = __float_as_uint(x);
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

} // namespace simulated

#endif

/* float4 and its kin, and dim3. */
#ifndef SIM_CUDA_VECTORS_H
#define SIM_CUDA_VECTORS_H

inline namespace simulated
{

/* A GPU copies these in one access. The host compiler would split the copy into fields and drop
 * those that are not used, so it goes through a volatile vector, which must stay whole. */
#define SIM_COPIED_WHOLE(Name, Field, count)                                                       \
    typedef Field Whole __attribute__((vector_size(count * sizeof(Field)), may_alias));            \
    Name() = default;                                                                              \
    SIM_INLINE Name(const Name &other)                                                             \
    {                                                                                              \
        *(Whole *)this = *(const volatile Whole *)&other;                                          \
    }                                                                                              \
    SIM_INLINE Name &operator=(const Name &other)                                                  \
    {                                                                                              \
        Whole whole = *(const volatile Whole *)&other;                                             \
        *(volatile Whole *)this = whole;                                                           \
        return *this;                                                                              \
    }

#define SIM_VECTOR2(Name, Field)                                                                   \
    struct alignas(2 * sizeof(Field)) Name {                                                       \
        Field x, y;                                                                                \
        SIM_COPIED_WHOLE(Name, Field, 2)                                                           \
        SIM_INLINE constexpr Name(Field a, Field b = 0) : x(a), y(b)                               \
        {                                                                                          \
        }                                                                                          \
    };                                                                                             \
    SIM_INLINE Name make_##Name(Field x, Field y)                                                  \
    {                                                                                              \
        return {x, y};                                                                             \
    }

/* Three fields are three accesses on a GPU too. */
#define SIM_VECTOR3(Name, Field)                                                                   \
    struct Name {                                                                                  \
        Field x, y, z;                                                                             \
    };                                                                                             \
    SIM_INLINE Name make_##Name(Field x, Field y, Field z)                                         \
    {                                                                                              \
        return {x, y, z};                                                                          \
    }

#define SIM_VECTOR4(Name, Field)                                                                   \
    struct alignas(4 * sizeof(Field)) Name {                                                       \
        Field x, y, z, w;                                                                          \
        SIM_COPIED_WHOLE(Name, Field, 4)                                                           \
        SIM_INLINE constexpr Name(Field a, Field b = 0, Field c = 0, Field d = 0)                  \
            : x(a), y(b), z(c), w(d)                                                               \
        {                                                                                          \
        }                                                                                          \
    };                                                                                             \
    SIM_INLINE Name make_##Name(Field x, Field y, Field z, Field w)                                \
    {                                                                                              \
        return {x, y, z, w};                                                                       \
    }

#define SIM_VECTORS(stem, Field)                                                                   \
    SIM_VECTOR2(stem##2, Field) SIM_VECTOR3(stem##3, Field) SIM_VECTOR4(stem##4, Field)

SIM_VECTORS(char, signed char)
SIM_VECTORS(uchar, unsigned char)
SIM_VECTORS(short, short)
SIM_VECTORS(ushort, unsigned short)
SIM_VECTORS(int, int)
SIM_VECTORS(uint, unsigned)
SIM_VECTORS(float, float)
SIM_VECTOR2(double2, double)
SIM_VECTOR3(double3, double)
SIM_VECTOR2(longlong2, long long)
SIM_VECTOR2(ulonglong2, unsigned long long)

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned a = 1, unsigned b = 1, unsigned c = 1) : x(a), y(b), z(c)
    {
    }
    constexpr dim3(uint3 other) : x(other.x), y(other.y), z(other.z)
    {
    }
};

} // namespace simulated

#endif

/* The dot products of a warpgroup's pixels with every spectrum, a slab at a time. */

/* Member m of a quad holds bands 2m, 2m + 1, 2m + 8 and 2m + 9 of a slab. The four members then
 * read from rows that the swizzle has put into different banks. */
__device__ __forceinline__ int own_band(int j)
{
    return threadIdx.x % QUAD * 2 + j % 2 + j / 2 * 8;
}

/* A block for each slab, and a warp for each fragment. Spare spectra are copies of the first, and
 * spare bands are zero. */
__global__ void pack_slabs(const float *library, unsigned *packed, Shape shape)
{
    int k = (int)threadIdx.x / QUAD < shape.classes ? threadIdx.x / QUAD : 0;
    float weights[4];
    for (int j = 0; j < 4; j++) {
        int band = blockIdx.x * SLAB + own_band(j);
        weights[j] = band < shape.bands ? library[k * shape.bands + band] : 0;
    }
    unsigned *high = &packed[blockIdx.x * 4 * blockDim.x + threadIdx.x / WARP * WARP + threadIdx.x];
    unsigned *low = high + 2 * blockDim.x;
    split(weights[0], weights[1], high, low);
    split(weights[2], weights[3], high + WARP, low + WARP);
}

/* values[j][i] is this member's j-th band of its quad's i-th pixel. */
template <class T>
__device__ __forceinline__ void load_values(float values[4][T::PIXELS],
                                            const typename T::Stage *stage)
{
    unsigned column = threadIdx.x / QUAD * T::PIXELS;
#pragma unroll
    for (int j = 0; j < 4; j++) {
        const float *from = &stage->cube[column / LINE][own_band(j)][swizzled(own_band(j), column)];
        if constexpr (T::PIXELS == 4) {
            load4(values[j], from);
        } else {
            float2 two = *(const float2 *)from;
            values[j][0] = two.x;
            values[j][1] = two.y;
        }
    }
}

template <class T>
__device__ __forceinline__ void add_energies(float *energy, const float values[4][T::PIXELS])
{
    for (int i = 0; i < T::PIXELS; i++)
        for (int j = 0; j < 4; j++)
            energy[i] += fmaxf(values[j][i], 0) * values[j][i];
}

/* The tensor cores go on with these until wgmma_wait(). */
template <class T>
__device__ __forceinline__ void start_products(float sums[][T::FRAGMENTS][4],
                                               const float values[4][T::PIXELS],
                                               const typename T::Weights &weights)
{
    unsigned high[T::HALVES][4], low[T::HALVES][4];
    for (int i = 0; i < T::PIXELS; i++) {
        split(values[0][i], values[1][i], &high[i / 2][i % 2], &low[i / 2][i % 2]);
        split(values[2][i], values[3][i], &high[i / 2][i % 2 + 2], &low[i / 2][i % 2 + 2]);
    }
    wgmma_begin();
#pragma unroll
    for (int half = 0; half < T::HALVES; half++)
        wgmma_fragments<T::FRAGMENTS>(sums[half], low[half], weights);
#pragma unroll
    for (int half = 0; half < T::HALVES; half++)
        wgmma_fragments<T::FRAGMENTS>(sums[half], high[half], weights, T::FRAGMENTS);
#pragma unroll
    for (int half = 0; half < T::HALVES; half++)
        wgmma_fragments<T::FRAGMENTS>(sums[half], high[half], weights);
    wgmma_commit();
}

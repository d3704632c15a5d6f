/* A plain tiled matrix product: what the algebra is worth without a library. */

enum { TILE = 16 };

static __device__ __forceinline__ double value_or_zero(const double *matrix, int rows, int length,
                                                       int row, int q)
{
    return row < rows && q < length ? matrix[(size_t)row * length + q] : 0;
}

static __global__ void multiply_tiles(Product product)
{
    /* The extra column puts the rows of a tile into different banks. */
    __shared__ double left[TILE][TILE + 1];
    __shared__ double right[TILE][TILE + 1];
    int x = threadIdx.x, y = threadIdx.y;
    int first_row = blockIdx.x * TILE, first_column = blockIdx.y * TILE;
    double sum = 0;
    for (int q = 0; q < product.length; q += TILE) {
        left[y][x] =
            value_or_zero(product.left, product.rows, product.length, first_row + y, q + x);
        right[y][x] =
            value_or_zero(product.right, product.columns, product.length, first_column + y, q + x);
        __syncthreads();
#pragma unroll
        for (int i = 0; i < TILE; i++)
            sum += left[x][i] * right[y][i];
        __syncthreads();
    }
    if (first_row + x < product.rows && first_column + y < product.columns)
        product.result[(size_t)(first_column + y) * product.rows + first_row + x] = sum;
}

static void own_multiply(const Coupling *, Product product, void *stream)
{
    dim3 tiles(ceil_div(product.rows, TILE), ceil_div(product.columns, TILE));
    multiply_tiles<<<tiles, dim3(TILE, TILE), 0, (cudaStream_t)stream>>>(product);
}

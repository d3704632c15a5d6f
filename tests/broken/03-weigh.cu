/* Scores each pixel against one spectrum, which the block keeps in shared memory. */
#include "hunt.h"

enum { PIXELS = 200, BANDS = 64, THREADS = 128 };

__global__ void weigh(const float *cube, const float *spectrum, float *scores)
{
    __shared__ float weights[BANDS];
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x < BANDS)
        weights[threadIdx.x] = spectrum[threadIdx.x];
    if (pixel < PIXELS) {
        __syncthreads();
        float sum = 0;
        for (int band = 0; band < BANDS; band++)
            sum += cube[band * PIXELS + pixel] * weights[band];
        scores[pixel] = sum;
    }
}

int main(int, char **)
{
    float *cube = device_floats(BANDS * PIXELS);
    weigh<<<ceil_div(PIXELS, THREADS), THREADS>>>(cube, device_floats(BANDS),
                                                  device_floats(PIXELS));
    return verdict();
}

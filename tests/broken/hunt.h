/* What the broken programs share. There is no bug in here. */
#ifndef HUNT_H
#define HUNT_H

#include "device/kernel.h"

/* Device memory, filled with zeros. */
static inline void *device_zeros(size_t bytes)
{
    void *memory;
    CUDA_CHECK(cudaMalloc(&memory, bytes));
    CUDA_CHECK(cudaMemset(memory, 0, bytes));
    return memory;
}

static inline float *device_floats(size_t count)
{
    return (float *)device_zeros(count * sizeof(float));
}

/* Waits for the kernels, and gives what main() should return. */
static inline int verdict(void)
{
    cudaError_t result = cudaDeviceSynchronize();
    puts(result == cudaSuccess ? "No fault: the bug is gone." : cudaGetErrorString(result));
    return result == cudaSuccess ? STATUS_OK : STATUS_WRONG;
}

#endif

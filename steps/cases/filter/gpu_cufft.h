/* The calls to cuFFT. */
#ifndef FILTER_GPU_CUFFT_H
#define FILTER_GPU_CUFFT_H

#include "problem.h"

/* A callback is a function of ours that cuFFT links into its kernel, and calls for each value. */
enum {
    NO_CALLBACK,
    LOAD_CALLBACK, /* the inverse transform multiplies as it loads */
    STORE_CALLBACK /* the forward transform multiplies as it stores */
};

/* Sets filter->plans. The calls below end the program if cuFFT refuses them. */
GPU_ONLY Status fft_plan(void *problem, int callback, Workspace *workspace);

GPU_ONLY void fft_forward(const Filter *filter);
GPU_ONLY void fft_inverse(const Filter *filter);

#endif

#include "gpu_cufft.h"

#include "gpu_nvrtc.h"

#include <cuda_runtime_api.h>
#include <cufftXt.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    cufftHandle forward, inverse;
} Plans;

static Status planned(cufftResult result, const char *call, Error *error)
{
    if (result == CUFFT_SUCCESS)
        return STATUS_OK;
    if (result == CUFFT_ALLOC_FAILED)
        return FAIL(error, STATUS_MACHINE, "not enough GPU memory for cuFFT's plan");
    return FAIL(error, STATUS_MACHINE, "cuFFT cannot plan this: %s gives error %d", call, result);
}

#if CUFFT_VERSION >= 11300
/* The row length is written into the source, so the remainder costs next to nothing. */
static const char load_source[] =
    "__device__ float2 apply(void *data, unsigned long long at, void *gains, void *) {\n"
    "    float2 value = ((const float2 *)data)[at];\n"
    "    float gain = ((const float *)gains)[at % LENGTH];\n"
    "    return make_float2(value.x * gain, value.y * gain);\n"
    "}\n";

static const char store_source[] =
    "__device__ void apply(void *data, unsigned long long at, float2 value, void *gains,\n"
    "                      void *) {\n"
    "    float gain = ((const float *)gains)[at % LENGTH];\n"
    "    ((float2 *)data)[at] = make_float2(value.x * gain, value.y * gain);\n"
    "}\n";

static Status add_callback(cufftHandle plan, const Filter *filter, int callback,
                           Workspace *workspace)
{
    if (!compile_for_linking)
        return FAIL(workspace->error, STATUS_MACHINE, "needs NVRTC, which this toolkit lacks");
    bool loads = callback == LOAD_CALLBACK;
    char define[32];
    snprintf(define, sizeof define, "-DLENGTH=%d", filter->length);
    Code code = {0};
    TRY(compile_for_linking(loads ? load_source : store_source, define, &code, workspace));
    void *gains = (void *)filter->scaled_gains;
    return planned(cufftXtSetJITCallback(plan, "apply", code.bytes, code.size,
                                         loads ? CUFFT_CB_LD_COMPLEX : CUFFT_CB_ST_COMPLEX, &gains),
                   "cufftXtSetJITCallback", workspace->error);
}
#else
static Status add_callback(cufftHandle plan, const Filter *filter, int callback,
                           Workspace *workspace)
{
    (void)plan, (void)filter, (void)callback;
    return FAIL(workspace->error, STATUS_MACHINE,
                "LTO callbacks need cuFFT 11.3 (CUDA 12.6 update 2), and this is %d.%d",
                CUFFT_VER_MAJOR, CUFFT_VER_MINOR);
}
#endif

static void destroy_plan(void *plan)
{
    cufftDestroy(*(cufftHandle *)plan);
}

static Status make_plan(cufftHandle *plan, const Filter *filter, int callback, Workspace *workspace)
{
    Error *error = workspace->error;
    TRY(planned(cufftCreate(plan), "cufftCreate", error));
    workspace_hold(workspace, destroy_plan, plan);
    TRY(workspace->status);
    if (callback != NO_CALLBACK)
        TRY(add_callback(*plan, filter, callback, workspace));
    long long length = filter->length;
    size_t scratch_bytes = 0;
    TRY(planned(cufftMakePlanMany64(*plan, 1, &length, NULL, 1, length, NULL, 1, length, CUFFT_C2C,
                                    filter->rows, &scratch_bytes),
                "cufftMakePlanMany64", error));
    return planned(cufftSetStream(*plan, cudaStreamPerThread), "cufftSetStream", error);
}

Status fft_plan(void *problem, int callback, Workspace *workspace)
{
    Filter *filter = problem;
    Plans *plans = host_array(workspace, 1, sizeof *plans, "cuFFT's plans");
    TRY(workspace->status);
    filter->plans = plans;
    int on_forward = callback == STORE_CALLBACK ? callback : NO_CALLBACK;
    int on_inverse = callback == LOAD_CALLBACK ? callback : NO_CALLBACK;
    TRY(make_plan(&plans->forward, filter, on_forward, workspace));
    return make_plan(&plans->inverse, filter, on_inverse, workspace);
}

static void transform(cufftHandle plan, const Filter *filter, int direction)
{
    cufftComplex *data = (cufftComplex *)filter->data;
    cufftResult result = cufftExecC2C(plan, data, data, direction);
    if (result == CUFFT_SUCCESS)
        return;
    fprintf(stderr, "%s: cufftExecC2C gives error %d\n", __FILE__, result);
    exit(STATUS_WRONG);
}

void fft_forward(const Filter *filter)
{
    transform(((const Plans *)filter->plans)->forward, filter, CUFFT_FORWARD);
}

void fft_inverse(const Filter *filter)
{
    transform(((const Plans *)filter->plans)->inverse, filter, CUFFT_INVERSE);
}

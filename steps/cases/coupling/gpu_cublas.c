#include "gpu_cublas.h"

#include <cublas_v2.h>
#include <stdio.h>
#include <stdlib.h>

static void require(cublasStatus_t result, const char *call)
{
    if (result == CUBLAS_STATUS_SUCCESS)
        return;
    fprintf(stderr, "%s: %s: %s\n", __FILE__, call, cublasGetStatusString(result));
    exit(result == CUBLAS_STATUS_ALLOC_FAILED ? STATUS_MACHINE : STATUS_WRONG);
}

static void destroy_handle(void *handle)
{
    cublasDestroy(handle);
}

Status blas_open(void *problem, int setting, Workspace *workspace)
{
    (void)setting;
    cublasHandle_t handle = NULL;
    cublasStatus_t result = cublasCreate(&handle);
    if (result != CUBLAS_STATUS_SUCCESS)
        return FAIL(workspace->error, STATUS_MACHINE, "cuBLAS cannot start: %s",
                    cublasGetStatusString(result));
    workspace_hold(workspace, destroy_handle, handle);
    ((Coupling *)problem)->blas = handle;
    return workspace->status;
}

/* cuBLAS reads a matrix column by column, so to it both operands are `length` high, and the product
 * is left transposed times right. */
void blas_multiply(const Coupling *coupling, Product product, void *stream)
{
    const double one = 1, zero = 0;
    require(cublasSetStream(coupling->blas, stream), "cublasSetStream");
    require(cublasDgemm(coupling->blas, CUBLAS_OP_T, CUBLAS_OP_N, product.rows, product.columns,
                        product.length, &one, product.left, product.length, product.right,
                        product.length, &zero, product.result, product.rows),
            "cublasDgemm");
}

void blas_side_question(void *problem)
{
    const Coupling *coupling = problem;
    const cuDoubleComplex one = {1, 0}, zero = {0, 0};
    int n = coupling->side.n;
    require(cublasSetStream(coupling->blas, cudaStreamPerThread), "cublasSetStream");
    require(cublasZgemm(coupling->blas, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one,
                        (const cuDoubleComplex *)coupling->side.a_j_first, n,
                        (const cuDoubleComplex *)coupling->side.b_j_first, n, &zero,
                        (cuDoubleComplex *)coupling->matrix, n),
            "cublasZgemm");
}

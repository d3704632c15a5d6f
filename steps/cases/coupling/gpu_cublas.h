/* The calls to cuBLAS. */
#ifndef COUPLING_GPU_CUBLAS_H
#define COUPLING_GPU_CUBLAS_H

#include "problem.h"

/* result[row + column * rows] is the dot product of that row of `left` with row `column` of
 * `right`. Rows of both are `length` long, and lie one after another. */
typedef struct {
    double *result;
    const double *left, *right;
    int rows, columns, length;
} Product;

/* Sets coupling->blas. The calls below end the program if cuBLAS refuses them. */
GPU_ONLY Status blas_open(void *problem, int setting, Workspace *workspace);

GPU_ONLY void blas_multiply(const Coupling *coupling, Product product, void *stream);
GPU_ONLY void blas_side_question(void *problem);

#endif

/* Step 02's experiment. */
#define HAS_VARIANTS
#include "step.cu"

/* flat: a thread for each pixel still, but in a 1D grid. The kernels are the step's own: to them,
 * the image is one long row. */
static void launch_flat(const Job *job)
{
    Shape shape = job->shape;
    shape.width = shape.pixels;
    shape.height = 1;
    float *unit = job->scratch;
    dim3 block(BLOCK_WIDTH * BLOCK_HEIGHT);
    dim3 grid(ceil_div(shape.pixels, block.x));

    clear_tally<<<1, LABELS>>>(job->tally);
    normalise<<<grid, block>>>(job->cube, unit, job->labels, shape);
    match<<<grid, block>>>(unit, job->library, job->labels, job->scores, shape);
    tally_pixels<<<grid, block>>>(job->labels, job->scores, job->tally, shape);
}

static void add_variants(StepList *list, Step step)
{
    step.launch = launch_flat;
    add_variant(list, "flat", "the same threads in a 1D grid", step);
}

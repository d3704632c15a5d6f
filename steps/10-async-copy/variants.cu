/* Step 10's experiment. */
#define HAS_VARIANTS
#include "step.cu"

#include "wgmma.cuh"

static void add_variants(StepList *list, Step step)
{
    step.launch = launch_wgmma;
    step.prepare = prepare_wgmma;
    step.cannot_take = cannot_take_wgmma;
    add_variant(list, "wgmma", "Hopper's warpgroup mma in place of mma.sync", step);
}

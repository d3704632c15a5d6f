/* waves: a kernel that is already at the memory roof. The way on is to move fewer bytes. */
#include "case.h"

extern "C" {
#include "problem.h"
}

#include "fused.cuh"
#include "one_order.cuh"
#include "wide.cuh"

static void launch_five(void *problem)
{
    for (int order = 0; order < ORDERS; order++)
        launch_order((const Waves *)problem, order);
}

static const StudyVariant variants[] = {
    {.name = "original",
     .about = "16 x 16 blocks, inputs through shared memory",
     .task = waves_one_order,
     .launch = launch_original,
     .explained = true},
    {.name = "no-shared",
     .about = "the same without shared memory",
     .task = waves_one_order,
     .launch = launch_no_shared},
    {.name = "wide",
     .about = "two cells a thread, 16-byte accesses",
     .task = waves_one_order,
     .launch = launch_wide},
    {.name = "alternate",
     .about = "wide, each call sweeping the other way",
     .task = waves_one_order,
     .launch = launch_alternate,
     .prepare = count_from_zero,
     .keeps_l2 = true},
    {.name = "disturbed",
     .about = "the same, other data passing between calls",
     .task = waves_one_order,
     .launch = launch_disturbed,
     .prepare = make_other_data,
     .keeps_l2 = true},

    {.name = "five-launches",
     .about = "the original, once for each order",
     .task = waves_five_orders,
     .launch = launch_five},
    {.name = "fused-wide",
     .about = "one pass, 16-byte accesses",
     .task = waves_five_orders,
     .launch = launch_fused_wide},
    {.name = "best",
     .about = "one pass, sums in registers, 8-byte accesses",
     .task = waves_five_orders,
     .launch = launch_fused,
     .explained = true},
};

/* One cell; an odd count; a tile and a block, each plus and minus one; one column; one row. */
static const char *const awkward_sizes[] = {"1x1",   "3x5",   "15x17", "16x16",  "17x15", "127x1",
                                            "1x129", "511x1", "27x19", "1x1031", NULL};

int main(int argc, char **argv)
{
    Study study = {.size_form = "WxH",
                   .full_size = "1024x1024",
                   .small_size = "64x32",
                   .awkward_sizes = awkward_sizes,
                   .problem_bytes = sizeof(Waves),
                   .set_up = waves_set_up,
                   .variants = variants,
                   .count = COUNT_OF(variants)};
    return case_main(argc, argv, &study);
}

/* --awkward: the shapes on which careless kernels break. */
#include "harness/method.h"

#include "base/numbers.h"
#include "harness/report.h"
#include "run/program.h"

/* The steps' tiles are 4, 32, 128, 256 and 512 pixels, 8 and 128 rows, 16 and 32 bands, and 8, 16,
 * 32 and 64 spectra. Each is here with one less and one more. */
static const SceneShape small_shapes[] = {
    {1, 1, 1, 1, SCENE_LANDSCAPE},
    {13, 11, 19, 5, SCENE_LANDSCAPE},
    {3, 1, 15, 7, SCENE_LANDSCAPE},
    {4, 1, 16, 8, SCENE_LANDSCAPE},
    {5, 1, 17, 9, SCENE_LANDSCAPE},
    {31, 7, 5, 15, SCENE_LANDSCAPE},
    {32, 8, 3, 16, SCENE_LANDSCAPE},
    {33, 9, 2, 17, SCENE_LANDSCAPE},
    {31, 1, 31, 63, SCENE_LANDSCAPE},
    {32, 1, 32, 64, SCENE_LANDSCAPE},
    {33, 1, 33, 65, SCENE_LANDSCAPE},
    {1, 127, 7, 31, SCENE_LANDSCAPE},
    {1, 128, 7, 32, SCENE_LANDSCAPE},
    {1, 129, 7, 33, SCENE_LANDSCAPE},
    {255, 1, 4, 3, SCENE_LANDSCAPE},
    {257, 1, 4, 3, SCENE_LANDSCAPE},
    {511, 1, 3, 2, SCENE_LANDSCAPE},
    {512, 1, 3, 2, SCENE_LANDSCAPE},
    {513, 1, 3, 2, SCENE_LANDSCAPE},
    {37, 5, 1, 6, SCENE_LANDSCAPE},   /* one band */
    {53, 43, 18, 1, SCENE_LANDSCAPE}, /* one spectrum, and more tiles than a simulated grid */
    {11, 7, 17, 253, SCENE_LANDSCAPE},
    {19, 7, 13, 131, SCENE_DUPLICATES},
    {17, 9, 11, 4, SCENE_ALL_VOID},
    {3, 1, 641, 3, SCENE_LANDSCAPE}, /* padded, this library overflows shared memory */
};

/* Too much for the simulator. */
static const SceneShape large_shapes[] = {
    {1, 600000, 3, 5, SCENE_LANDSCAPE}, /* more rows than a grid of 8-row blocks can have */
    {100003, 1, 3, 2, SCENE_LANDSCAPE},   {2, 263, MAX_BANDS, MAX_CLASSES, SCENE_LANDSCAPE},
    {5, 101, 1021, 61, SCENE_DUPLICATES}, {97, 1031, 35, 67, SCENE_LANDSCAPE},
};

typedef struct {
    int passed, skipped;
} Score;

static Status check_shape(const Method *method, Task *task, SceneShape shape, int first, int last,
                          Score *score, Error *error)
{
    TRY(task_open(task, shape, error));
    for (int variant = first; variant <= last; variant++) {
        Outcome outcome;
        Verdict verdict;
        if (method->variants[variant].too_coarse && first != last)
            continue;
        Status status = method_try(method, task, variant, false, &outcome, &verdict, error);
        if (status != STATUS_OK && !outcome.skipped) {
            report_line("variant", "%s", method->variants[variant].name);
            report_scene(task);
            if (status == STATUS_WRONG)
                report_wrong(task, &verdict, error);
            return status;
        }
        score->passed += !outcome.skipped;
        score->skipped += outcome.skipped;
    }
    method_close(method, task);
    return STATUS_OK;
}

Status check_awkward_shapes(const Method *method, Task *task, int first, int last, Error *error)
{
    Score score = {0};
    bool simulated = method->device && method->device->simulated;
    size_t large = simulated ? 0 : COUNT_OF(large_shapes);
    for (size_t i = 0; i < COUNT_OF(small_shapes); i++)
        TRY(check_shape(method, task, small_shapes[i], first, last, &score, error));
    /* A sanitizer slows a GPU as much as the simulator does. */
    if (task->run.options.once)
        large = 0;
    for (size_t i = 0; i < large; i++)
        TRY(check_shape(method, task, large_shapes[i], first, last, &score, error));

    printf("%s: PASS, %d runs on %zu awkward shapes (%s)", this_program.name, score.passed,
           COUNT_OF(small_shapes) + large, task->run.info.name);
    if (score.skipped > 0)
        printf("; %d left out where a variant cannot take the shape", score.skipped);
    putchar('\n');
    return STATUS_OK;
}

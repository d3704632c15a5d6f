#include "harness/task.h"

#include "base/cpu.h"
#include "base/numbers.h"
#include "run/record.h"

#include <stdlib.h>

enum {
    CLASS_ROWS = 8,
    FILE_CLASS_ROWS = 20
}; /* the built-in scene's classes are of less interest */

/* Beyond this many multiply-adds, a few seconds of reference, a user's file is sampled. */
static const double most_checked_in_full = 2e10;

Status task_open(Task *task, SceneShape scene, Error *error)
{
    const TaskOptions *options = &task->options;
    const Cube *cube = &task->input.cube;
    if (options->cube)
        TRY(input_open(options->cube, options->library, &task->input, error));
    else
        TRY(scene_open(&task->scene, scene, task->run.options.seed, &task->input.cube,
                       &task->input.spectra, error));
    TRY(library_make(&task->input.spectra, options->skip, &task->library, error));
    TRY(outputs_check(&options->paths, &task->input, error));
    TRY(record_check_path(options->paths.csv, error));
    snprintf(task->size, sizeof task->size, "%ux%ux%dx%d", cube->width, cube->height, cube->bands,
             task->library.classes);

    size_t pixels = cube_pixels(cube);
    task->result = (Result){.width = cube->width,
                            .height = cube->height,
                            .labels = host_allocate(pixels, 1, "the labels", error),
                            .scores = host_allocate(pixels, sizeof(float), "the scores", error)};
    return task->result.labels && task->result.scores ? STATUS_OK : STATUS_MACHINE;
}

void task_close(Task *task)
{
    free(task->result.labels);
    free(task->result.scores);
    task->result = (Result){0};
    reference_free(&task->reference);
    library_free(&task->library);
    input_close(&task->input);
    task->input = (Input){0};
    scene_close(&task->scene);
}

Shape task_shape(const Task *task, int pixel_multiple, int band_multiple, int class_multiple)
{
    const Cube *cube = &task->input.cube;
    int classes = task->library.classes;
    return (Shape){.width = cube->width,
                   .height = cube->height,
                   .bands = cube->bands,
                   .classes = classes,
                   .pixels = cube_pixels(cube),
                   .padded_bands = (int)round_up((size_t)cube->bands, (size_t)band_multiple),
                   .padded_classes = (int)round_up((size_t)classes, (size_t)class_multiple),
                   .plane = round_up(cube_pixels(cube), (size_t)pixel_multiple),
                   .threshold = task->options.threshold};
}

static CheckMode check_mode(const Task *task)
{
    const Cube *cube = &task->input.cube;
    double work = (double)cube_pixels(cube) * cube->bands * task->library.classes;
    if (task->options.cube && !task->options.check_given && work > most_checked_in_full)
        return CHECK_SAMPLE;
    return task->options.check;
}

Status task_check(Task *task, Verdict *verdict, Error *error)
{
    if (!task->reference.cube)
        TRY(reference_make(&task->reference, &task->input.cube, &task->library, check_mode(task),
                           error));
    return check_result(&task->reference, task->options.threshold, &task->result, verdict, error);
}

Status task_deliver(Task *task, Error *error)
{
    library_renumber(&task->library, &task->result);
    if (!task->run.options.explain) {
        putchar('\n');
        classes_print(&task->input.spectra, &task->result,
                      task->options.cube ? FILE_CLASS_ROWS : CLASS_ROWS);
    }
    const OutputPaths *paths = &task->options.paths;
    TRY(outputs_write(paths, &task->input, &task->result, error));
    const char *written[] = {paths->labels, paths->scores, paths->map};
    for (size_t i = 0; i < COUNT_OF(written); i++)
        if (written[i])
            report_line("wrote", "%s", written[i]);
    return STATUS_OK;
}

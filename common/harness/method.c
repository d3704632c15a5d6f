#include "harness/method.h"

#include "base/cpu.h"
#include "explain/budget.h"
#include "explain/explain.h"
#include "harness/report.h"
#include "run/program.h"
#include "run/record.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const SceneShape full_scene = {753, 1400, 224, 64, SCENE_LANDSCAPE};
static const SceneShape laptop_scene = {753, 140, 224, 64, SCENE_LANDSCAPE};
static const SceneShape simulated_scene = {64, 32, 224, 64, SCENE_LANDSCAPE};

void outcome_note(Outcome *outcome, const char *label, const char *format, ...)
{
    if (outcome->note_count == MAX_NOTES)
        return;
    int note = outcome->note_count++;
    va_list arguments;
    va_start(arguments, format);
    outcome->notes[note].label = label;
    vsnprintf(outcome->notes[note].text, sizeof outcome->notes[note].text, format, arguments);
    va_end(arguments);
}

static bool is_simulated(const Method *method)
{
    return method->device && method->device->simulated;
}

/* 5 for the program exercise05, and 0 for one that is no exercise. */
static int exercise_number(void)
{
    static const char prefix[] = "exercise";
    if (strncmp(this_program.name, prefix, strlen(prefix)) != 0)
        return 0;
    return (int)strtol(this_program.name + strlen(prefix), NULL, 10);
}

static double multiply_adds(const Task *task)
{
    return (double)cube_pixels(&task->input.cube) * task->library.bands * task->library.classes;
}

Status method_try(const Method *method, Task *task, int variant, bool timed, Outcome *outcome,
                  Verdict *verdict, Error *error)
{
    bool checked = !method->variants[variant].partial;
    double pixels = (double)cube_pixels(&task->input.cube);
    /* The least that any method moves: the cube in, and a label and a score out. */
    *outcome = (Outcome){.bytes = pixels * (task->library.bands * 4.0 + 5),
                         .flops = 2 * multiply_adds(task)};
    *verdict = (Verdict){.wrong_entry = -1};

    result_poison(&task->result);
    TRY(method->classify(method->context, task, variant, outcome, error));
    if (checked)
        TRY(task_check(task, verdict, error));
    if (!timed || !method->measure)
        return STATUS_OK;
    TRY(method->measure(method->context, task, variant, outcome, error));
    return checked ? task_check(task, verdict, error) : STATUS_OK;
}

void method_close(const Method *method, Task *task)
{
    if (method->release)
        method->release(method->context);
    task_close(task);
}

/* Simulates a small scene, and scales the time that took. */
static void warn_if_slow(const Method *method, const Task *task, int variant)
{
    SceneShape small = {64, 8, (int)fmin(task->library.bands, simulated_scene.bands),
                        (int)fmin(task->library.classes, simulated_scene.classes), SCENE_LANDSCAPE};
    double values = (double)cube_pixels(&task->input.cube) * task->library.bands;
    if (!is_simulated(method) || (values < 1e7 && multiply_adds(task) < 3e8))
        return;
    Task trial = {.run = task->run, .options = {.threshold = task->options.threshold}};
    Outcome outcome = {0};
    Error error;
    double started = clock_ms();
    if (task_open(&trial, small, &error) == STATUS_OK &&
        method->classify(method->context, &trial, variant, &outcome, &error) == STATUS_OK) {
        double seconds = (clock_ms() - started) / 1e3 * multiply_adds(task) / multiply_adds(&trial);
        report_line("patience",
                    "simulating this will take about %.0f %s; ./step00 is the fast way "
                    "without a GPU",
                    ceil(seconds < 120 ? seconds : seconds / 60), seconds < 120 ? "s" : "minutes");
    }
    method_close(method, &trial);
}

static Status record(const Method *method, const Task *task, int variant, const Outcome *outcome,
                     const Verdict *verdict, Error *error)
{
    const char *name = method->variants[variant].name;
    Record row = {name,
                  task->size,
                  outcome->timing,
                  outcome->bytes,
                  outcome->flops,
                  verdict->largest_error,
                  &outcome->profile};
    if (task->run.options.counters && is_simulated(method))
        TRY(explain_record(task->run.options.counters, name, task->size, error));
    return record_append(&task->run, &row, error);
}

static Status judge_exercise(const Method *method, const Task *task, Error *error)
{
    if (exercise_number() == 0)
        return STATUS_OK;
    if (!is_simulated(method)) {
        report_line("budget",
                    "not judged: that takes the simulator's counters, so leave out --gpu");
        return STATUS_OK;
    }
    Shape shape = task_shape(task, 0, 0, 0);
    return budget_judge(exercise_number(), &shape, error);
}

/* Among others, a variant that is meant to fail or cannot take the shape does not end the run. */
static Status run_variant(const Method *method, Task *task, int variant, bool alone, Error *error)
{
    const VariantInfo *info = &method->variants[variant];
    Outcome outcome;
    Verdict verdict;
    if (!alone)
        putchar('\n');
    if (!alone || variant > 0)
        report_line("variant", "%s: %s", info->name, info->about);

    bool timed = !is_simulated(method) && !task->run.options.once;
    Status status = method_try(method, task, variant, timed, &outcome, &verdict, error);
    if (status == STATUS_WRONG)
        report_wrong(task, &verdict, error);
    if (status == STATUS_WRONG && info->too_coarse && verdict.flaws[FLAW_IMPRECISE] > 0) {
        report_line("expected", "this variant is there to be rejected; its largest error is %.1e",
                    verdict.largest_error);
        return alone ? status : STATUS_OK;
    }
    if (outcome.skipped && !alone) {
        report_line("skipped", "%s", error->message);
        return STATUS_OK;
    }
    TRY(status);

    if (!info->partial)
        report_right(task, &verdict);
    report_outcome(task, &outcome);
    TRY(judge_exercise(method, task, error));
    if (alone && !info->partial)
        TRY(task_deliver(task, error));
    return record(method, task, variant, &outcome, &verdict, error);
}

static SceneShape choose_scene(const Method *method, const SceneShape *asked)
{
    /* Step 00 takes the size that the GPU steps will. A look in /dev costs less than CUDA's start.
     */
    bool has_card = access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dxg", F_OK) == 0;
    SceneShape scene = is_simulated(method) ? simulated_scene : full_scene;
    if (!method->device && !has_card)
        scene = laptop_scene;
    if (asked->width > 0)
        scene = (SceneShape){asked->width, asked->height, asked->bands, scene.classes, scene.kind};
    if (asked->classes > 0)
        scene.classes = asked->classes;
    return scene;
}

static Status run_task(const Method *method, Task *task, int first, int last, Error *error)
{
    TRY(task_open(task, choose_scene(method, &task->options.scene), error));
    report_heading(&task->run);
    report_scene(task);
    warn_if_slow(method, task, first);
    int wrong = 0;
    for (int variant = first; variant <= last; variant++) {
        Status status = run_variant(method, task, variant, first == last, error);
        if (status != STATUS_OK && (status != STATUS_WRONG || first == last))
            return status;
        wrong += status == STATUS_WRONG;
    }
    if (wrong > 0)
        return FAIL(error, STATUS_WRONG, "%d of %d variants failed", wrong, last - first + 1);
    return STATUS_OK;
}

static Status choose_variants(const Method *method, const Options *options, int *first, int *last,
                              Error *error)
{
    const char *wanted = options->variant;
    bool all = wanted ? strcmp(wanted, "all") == 0 : options->awkward;
    *first = 0;
    *last = all ? method->variant_count - 1 : 0;
    if (all || !wanted)
        return STATUS_OK;

    char known[512] = "";
    for (int variant = 0; variant < method->variant_count; variant++) {
        if (strcmp(wanted, method->variants[variant].name) == 0) {
            *first = *last = variant;
            return STATUS_OK;
        }
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s, ", method->variants[variant].name);
    }
    return FAIL(error, STATUS_USAGE, "there is no variant '%s': choose from %sall", wanted, known);
}

static Status open_device(const Method *method, Run *run, Error *error)
{
    if (exercise_number() > 0 && !run->options.gpu)
        run->options.sim = true; /* budgets are about counters */
    if (method->device)
        return run_open(run, method->device, method->least_capability, error);
    if (run->options.gpu)
        return FAIL(error, STATUS_MACHINE, "--gpu: this step runs on the CPU alone");
    cpu_describe(run->info.name, sizeof run->info.name);
    return STATUS_OK;
}

/* Every tile size divides the default scene, so a solution must pass the awkward shapes too. */
static Status finish_exercise(const Method *method, Task *task, Error *error)
{
    const Options *options = &task->run.options;
    if (exercise_number() == 0 || options->size || options->explain || options->once ||
        task->options.cube)
        return STATUS_OK;
    method_close(method, task);
    task->options = (TaskOptions){.threshold = task->options.threshold};
    printf("\nNow on shapes that no tile divides.\n");
    return check_awkward_shapes(method, task, 0, 0, error);
}

static Status run_method(int argc, char **argv, const Method *method, Task *task, Error *error)
{
    TRY(task_parse(task, argc, argv, error));
    if (task->run.options.help) {
        printf("\nVariants:\n");
        for (int variant = 0; variant < method->variant_count; variant++)
            printf("  %-24s %s\n", method->variants[variant].name, method->variants[variant].about);
        return STATUS_DONE;
    }
    int first = 0;
    int last = 0;
    TRY(choose_variants(method, &task->run.options, &first, &last, error));
    TRY(open_device(method, &task->run, error));
    if (task->run.options.awkward)
        return check_awkward_shapes(method, task, first, last, error);
    TRY(run_task(method, task, first, last, error));
    TRY(finish_exercise(method, task, error));
    report_ending();
    return STATUS_OK;
}

int method_main(int argc, char **argv, const Method *method)
{
    Task task = {0};
    Error error = {""};
    Status status = run_method(argc, argv, method, &task, &error);
    method_close(method, &task);
    return run_exit(status, &error);
}

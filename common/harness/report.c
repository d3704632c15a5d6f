#include "harness/report.h"

#include "explain/explain.h"

#include <string.h>

void report_scene(const Task *task)
{
    const Cube *cube = &task->input.cube;
    double bytes = (double)cube_pixels(cube) * cube->bands * sizeof(float);
    double amount = bytes < 1e6 ? bytes / 1e3 : bytes / 1e6;
    int classes = task->library.classes;
    report_line("scene", "%s: %u x %u pixels, %d band%s (%.*f %s as float32), %d %s",
                task->options.cube ? task->options.cube : "built in", cube->width, cube->height,
                cube->bands, cube->bands == 1 ? "" : "s", amount < 10, amount,
                bytes < 1e6 ? "kB" : "MB", classes, classes == 1 ? "spectrum" : "spectra");
}

void report_right(const Task *task, const Verdict *verdict)
{
    size_t compared = task->reference.count;
    size_t pixels = cube_pixels(&task->input.cube);
    char ties[64] = "";
    if (verdict->near_ties > 0)
        snprintf(ties, sizeof ties, ", %zu near tie%s", verdict->near_ties,
                 verdict->near_ties == 1 ? "" : "s");
    if (compared == 0)
        report_line("verdict", "NOT CHECKED: none of the pixels was compared with the reference");
    else if (compared < pixels)
        report_line("verdict", "PASS: a sample of %zu of %zu pixels checked, largest error %.1e%s",
                    compared, pixels, verdict->largest_error, ties);
    else
        report_line("verdict", "PASS: all %zu pixels checked, largest error %.1e%s", pixels,
                    verdict->largest_error, ties);
}

void report_wrong(const Task *task, const Verdict *verdict, const Error *error)
{
    /* The whole of a fault's account goes to stderr. */
    report_line("verdict", "FAIL: %.*s", (int)strcspn(error->message, "\n"), error->message);
    diagnose(stdout, verdict, &task->result);
}

static void report_speed(const Outcome *outcome)
{
    double ms = outcome->timing.median_ms;
    double floor_ms = outcome->floor_ms;
    report_timing(&outcome->timing);
    report_line("rate", "%.1f GB/s and %.1f GFLOP/s of useful work", outcome->bytes / ms / 1e6,
                outcome->flops / ms / 1e6);
    if (floor_ms == 0)
        return;
    report_line("floor", "%.4g ms to read the cube once: this takes %.*f times as long (%.*f%%)",
                floor_ms, ms < 10 * floor_ms ? 2 : 0, ms / floor_ms, ms < 100 * floor_ms ? 1 : 2,
                100 * floor_ms / ms);
    if (ms < floor_ms)
        report_line("warning", "that is above the measured ceiling, so do not trust this time");
}

void report_outcome(const Task *task, const Outcome *outcome)
{
    const Run *run = &task->run;
    if (outcome->timing.runs > 0)
        report_speed(outcome);
    for (int i = 0; i < outcome->note_count; i++)
        report_line(outcome->notes[i].label, "%s", outcome->notes[i].text);
    report_profile(&outcome->profile);

    if (!run->device && run->options.explain)
        report_line("explain", "this step launches no kernels, so there is nothing to count");
    else if (run->options.explain)
        explain_in_full();
    else if (run->device && run->device->simulated)
        explain_briefly();
}

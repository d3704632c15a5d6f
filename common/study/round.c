#include "study/round.h"

#include "explain/explain.h"
#include "run/record.h"
#include "study/table.h"

#include <stdio.h>
#include <string.h>

/* A row that waits to be recorded until every variant has passed. */
typedef struct {
    Trial trial;
    double bytes, flops;
    char size[384];
} Row;

typedef struct {
    const Round *round;
    Bench bench;
    Table table;
    bool chosen[MAX_STUDY_VARIANTS];
    bool required[MAX_STUDY_VARIANTS];
    int verdicts[TRIAL_YARDSTICK + 1]; /* how many of each */
    Error first_missed;                /* why the first required variant was skipped */
    Row *rows;
    int row_count;
} Standings;

size_t find_variant(const Study *study, const char *name, size_t length)
{
    size_t i = 0;
    while (i < study->count && (strlen(study->variants[i].name) != length ||
                                strncmp(study->variants[i].name, name, length) != 0))
        i++;
    return i;
}

/* A variant that cannot take this size passes its duty to its stand-in. */
static void call_in_stand_ins(Standings *standings)
{
    const Round *round = standings->round;
    const Study *study = round->study;
    for (size_t i = 0; i < study->count; i++) {
        standings->chosen[i] = round->chosen[i];
        standings->required[i] = round->chosen[i] && round->by_name;
    }
    for (size_t i = 0; i < study->count; i++) {
        const StudyVariant *variant = &study->variants[i];
        if (!round->chosen[i] || !variant->stand_in || !variant->cannot_take ||
            !variant->cannot_take(standings->bench.problem))
            continue;
        size_t other = find_variant(study, variant->stand_in, strlen(variant->stand_in));
        if (other < study->count) {
            standings->chosen[other] = true;
            standings->required[other] = round->by_name;
            standings->required[i] = false;
        }
    }
}

static void add_row(Standings *standings, const Trial *trial)
{
    const Checker *checker = &standings->bench.checker;
    standings->verdicts[trial->verdict]++;
    if (!standings->round->run->options.awkward || trial->verdict == TRIAL_WRONG)
        table_add_row(&standings->table, &checker->task, trial);
    if (trial->verdict == TRIAL_WRONG || trial->verdict == TRIAL_SKIPPED)
        return;

    char shortcuts[256];
    Row *row = &standings->rows[standings->row_count++];
    *row = (Row){.trial = *trial, .bytes = checker->task.bytes, .flops = checker->task.flops};
    describe_shortcuts(checker, shortcuts, sizeof shortcuts);
    snprintf(row->size, sizeof row->size, shortcuts[0] ? "%s (%s)" : "%s%s", standings->round->size,
             shortcuts);
}

static Status begin_task(Standings *standings, const Task *task)
{
    Bench *bench = &standings->bench;
    TRY(checker_open(&bench->checker, task, bench->problem, &bench->workspace));
    if (!bench->run->options.awkward)
        table_begin_task(&standings->table, &bench->checker);
    if (!bench->timed || !task->copy_row)
        return STATUS_OK;
    Trial copy;
    TRY(trial_copy(bench, &copy));
    add_row(standings, &copy);
    return STATUS_OK;
}

static bool is_alone(const Standings *standings)
{
    int count = 0;
    for (size_t i = 0; i < standings->round->study->count; i++)
        count += standings->chosen[i];
    return count == 1;
}

/* What follows a variant's row: its counters, or if it runs alone its kernels. */
static Status add_details(const Standings *standings, const Trial *trial, Error *error)
{
    const Run *run = standings->round->run;
    if (!run->device->simulated) {
        if (is_alone(standings))
            report_profile(&trial->profile);
        return STATUS_OK;
    }
    if (run->options.explain)
        explain_in_full();
    else if (is_alone(standings))
        explain_briefly();
    if (!run->options.counters || trial->verdict != TRIAL_RIGHT)
        return STATUS_OK;
    return explain_record(run->options.counters, trial->name, standings->round->size, error);
}

static Status try_variant(Standings *standings, size_t index, Error *error)
{
    Trial trial, rival;
    TRY(trial_run(&standings->bench, &standings->round->study->variants[index], &trial, &rival));
    add_row(standings, &trial);
    if (rival.name)
        add_row(standings, &rival);
    if (trial.verdict == TRIAL_SKIPPED && standings->required[index] &&
        !standings->first_missed.message[0])
        error_set(&standings->first_missed, "%s: %s", trial.name, trial.why.message);
    if (trial.verdict == TRIAL_SKIPPED || standings->round->run->options.awkward)
        return STATUS_OK;
    return add_details(standings, &trial, error);
}

static Status try_variants(Standings *standings, Error *error)
{
    const Study *study = standings->round->study;
    Workspace *workspace = &standings->bench.workspace;
    int held_by_problem = workspace->held;
    const StudyVariant *previous = NULL;
    for (size_t i = 0; i < study->count; i++) {
        const StudyVariant *variant = &study->variants[i];
        if (!standings->chosen[i])
            continue;
        if (!previous || variant->task != previous->task) {
            Task task = variant->task(standings->bench.problem);
            workspace_release(workspace, held_by_problem);
            TRY(begin_task(standings, &task));
        }
        TRY(try_variant(standings, i, error));
        previous = variant;
    }
    return STATUS_OK;
}

static Status record_rows(const Standings *standings, Error *error)
{
    for (int i = 0; i < standings->row_count; i++) {
        const Row *row = &standings->rows[i];
        Record record = {.variant = row->trial.name,
                         .size = row->size,
                         .timing = row->trial.timing,
                         .bytes = row->bytes,
                         .flops = row->flops,
                         .error = row->trial.error,
                         .profile = &row->trial.profile};
        TRY(record_append(standings->round->run, &record, error));
    }
    return STATUS_OK;
}

static Status conclude(const Standings *standings, Error *error)
{
    const Round *round = standings->round;
    bool awkward = round->run->options.awkward;
    const int *verdicts = standings->verdicts;
    if (!awkward)
        putchar('\n');
    report_line(awkward ? "size" : "verdict", "%s%s%d right, %d wrong, %d skipped",
                awkward ? round->size : "", awkward ? ": " : "", verdicts[TRIAL_RIGHT],
                verdicts[TRIAL_WRONG], verdicts[TRIAL_SKIPPED]);
    if (verdicts[TRIAL_WRONG] > 0)
        return FAIL(error, STATUS_WRONG, "a result is wrong at size %s", round->size);
    if (awkward)
        return STATUS_OK;
    if (standings->first_missed.message[0])
        return FAIL(error, STATUS_MACHINE, "%s", standings->first_missed.message);
    return record_rows(standings, error);
}

static Status set_up_and_try(Standings *standings, Error *error)
{
    const Round *round = standings->round;
    const Study *study = round->study;
    Bench *bench = &standings->bench;
    int size[MAX_EXTENTS] = {0};
    TRY(parse_size(round->size, study->size_form, size, error));

    /* A variant brings at most a copy and a rival with it. */
    standings->rows = host_array(&bench->workspace, 3 * study->count, sizeof(Row), "the table");
    bench->problem = host_array(&bench->workspace, 1, study->problem_bytes, "the problem");
    TRY(bench->workspace.status);
    TRY(study->set_up(bench->problem, size, &bench->workspace));
    TRY(bench->workspace.status);

    call_in_stand_ins(standings);
    TRY(try_variants(standings, error));
    return conclude(standings, error);
}

Status round_run(const Round *round, Error *error)
{
    const Run *run = round->run;
    bool timed = !run->device->simulated && !run->options.once && !run->options.awkward;
    Standings standings = {.round = round,
                           .table = {.timed = timed, .counted = run->device->simulated}};
    standings.bench = (Bench){.run = run, .timed = timed};
    standings.bench.workspace = (Workspace){
        .device = run->device, .seed = run->options.seed, .whole = round->whole, .error = error};
    Status status = set_up_and_try(&standings, error);
    workspace_release(&standings.bench.workspace, 0);
    return status;
}

/* A case study's command line: which variants to try, on which device, at which sizes. */
#include "study/study.h"

#include "run/program.h"
#include "run/record.h"
#include "study/round.h"

#include <stdio.h>
#include <string.h>

static void print_help(const Study *study, const Option *own)
{
    options_print_help(study->size_form, own);
    printf("\nThe size is %s on a GPU and %s simulated.\n", study->full_size, study->small_size);
    printf("\nVariants (all of them by default; join names with commas to choose some):\n");
    for (size_t i = 0; i < study->count; i++)
        printf("  %-18s %s\n", study->variants[i].name, study->variants[i].about);
}

static Status choose_by_name(Round *round, const char *names, Error *error)
{
    round->by_name = true;
    for (const char *name = names;; name++) {
        size_t length = strcspn(name, ",");
        size_t index = find_variant(round->study, name, length);
        if (index == round->study->count)
            return FAIL(error, STATUS_USAGE, "--variant: there is no \"%.*s\" (--help lists them)",
                        (int)length, name);
        round->chosen[index] = true;
        name += length;
        if (*name == '\0')
            return STATUS_OK;
    }
}

static Status choose_variants(Round *round, const Options *options, Error *error)
{
    const Study *study = round->study;
    if (study->count == 0 || study->count > MAX_STUDY_VARIANTS)
        return FAIL(error, STATUS_USAGE, "a Study has 1 to %d variants", MAX_STUDY_VARIANTS);
    if (options->variant && strcmp(options->variant, "all") != 0)
        return choose_by_name(round, options->variant, error);

    bool only_explained = false;
    for (size_t i = 0; i < study->count && options->explain && !options->variant; i++)
        only_explained |= study->variants[i].explained;
    for (size_t i = 0; i < study->count; i++)
        round->chosen[i] = !only_explained || study->variants[i].explained;
    return STATUS_OK;
}

static Status try_awkward_sizes(Round *round, Error *error)
{
    const Study *study = round->study;
    if (!study->awkward_sizes)
        return FAIL(error, STATUS_USAGE, "--awkward: this Study lists no awkward_sizes");
    round->whole = true;
    for (const char *const *size = study->awkward_sizes; *size; size++) {
        round->size = *size;
        TRY(round_run(round, error));
        for (size_t i = 0; i < study->count && !round->by_name; i++)
            round->chosen[i] &= !study->variants[i].slow_to_set_up;
    }
    return STATUS_OK;
}

static Status try_one_size(Round *round, Error *error)
{
    const Run *run = round->run;
    const Options *options = &run->options;
    if (!round->size)
        round->size = run->device->simulated ? round->study->small_size : round->study->full_size;
    report_line("size", "%s (%s), seed %u", round->size, round->study->size_form, options->seed);
    TRY(round_run(round, error));
    if (run->device->simulated && !options->explain)
        report_line("more", "./%s --explain [--variant NAME]", this_program.name);
    report_ending();
    return STATUS_OK;
}

static Status study_main(int argc, char **argv, const Device *device, const Study *study,
                         Error *error)
{
    const char *whole = NULL;
    const Option own[] = {
        {"--whole", NULL, "time slow variants on the whole problem, not on a slice", &whole}, {0}};
    Run run = {0};
    TRY(options_parse(argc, argv, own, &run.options, error));
    if (run.options.help) {
        print_help(study, own);
        return STATUS_DONE;
    }

    /* Bad usage is refused before a device is looked for. */
    int size[MAX_EXTENTS];
    Round round = {.run = &run, .study = study, .whole = whole, .size = run.options.size};
    TRY(choose_variants(&round, &run.options, error));
    if (round.size)
        TRY(parse_size(round.size, study->size_form, size, error));
    TRY(record_check_path(run.options.csv, error));

    TRY(run_open(&run, device, 0, error));
    report_heading(&run);
    return run.options.awkward ? try_awkward_sizes(&round, error) : try_one_size(&round, error);
}

int run_study(int argc, char **argv, const Device *device, const Study *study)
{
    Error error = {""};
    return run_exit(study_main(argc, argv, device, study, &error), &error);
}

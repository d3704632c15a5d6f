#include "run/record.h"

#include "base/table_file.h"
#include "run/program.h"

typedef struct {
    const Run *run;
    const Record *record;
} Row;

static void put_cell(FILE *file, const char *text, char ending)
{
    table_put_text(file, text);
    fputc(ending, file);
}

static void write_row(FILE *file, const void *context)
{
    const Row *row = context;
    const Record *record = row->record;
    const Timing *timing = &record->timing;
    put_cell(file, this_program.name, ',');
    put_cell(file, record->variant, ',');
    put_cell(file, row->run->info.name, ',');
    put_cell(file, record->size, ',');
    if (timing->runs > 0)
        fprintf(file, "%.6g,%.6g,%.6g,", timing->median_ms, timing->min_ms, timing->max_ms);
    else
        fputs(",,,", file);
    fprintf(file, "%d,%.0f,%.0f,%.2g,", timing->runs, record->bytes, record->flops, record->error);
    for (int i = 0; record->profile && i < record->profile->count; i++) {
        const KernelProfile *kernel = &record->profile->kernels[i];
        fprintf(file, "%s%s:%.4g:%d:%.3g", i > 0 ? " " : "", kernel->name, kernel->ms,
                kernel->registers, kernel->occupancy);
    }
    fputc(',', file);
    put_cell(file, row->run->info.driver, ',');
    put_cell(file, row->run->info.toolkit, ',');
    put_cell(file, this_program.commit, '\n');
}

Status record_check_path(const char *path, Error *error)
{
    return path ? table_check(path, RECORD_COLUMNS, error) : STATUS_OK;
}

Status record_append(const Run *run, const Record *record, Error *error)
{
    Row row = {run, record};
    if (!run->options.csv)
        return STATUS_OK;
    return table_append(run->options.csv, RECORD_COLUMNS, write_row, &row, error);
}

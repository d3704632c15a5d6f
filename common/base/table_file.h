/* Appending rows to a CSV file: whole rows or nothing, and text that stays text. */
#ifndef BASE_TABLE_FILE_H
#define BASE_TABLE_FILE_H

#include "base/error.h"

#include <stdio.h>

/* Writes one text cell: quoted if it needs to be, and with a leading ' if a spreadsheet would
 * take it for a formula. */
void table_put_text(FILE *row, const char *text);

/* Succeeds if `path` could be created, or is empty, or begins with the line `columns`. */
Status table_check(const char *path, const char *columns, Error *error);

/* Appends what `write_rows` prints, after the line `columns` if the file is new. If that fails,
 * the file is left as it was. */
typedef void (*RowWriter)(FILE *rows, const void *context);
Status table_append(const char *path, const char *columns, RowWriter write_rows,
                    const void *context, Error *error);

#endif

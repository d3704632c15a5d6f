/* What tests share: running commands, and files in a folder of the test's own.
 *
 * Criterion gives each test a process. Every string returned here, and the folder, last until that
 * process ends, so a test frees nothing. Whatever goes wrong in here fails the test. */
#ifndef SUPPORT_SUPPORT_H
#define SUPPORT_SUPPORT_H

#include <criterion/criterion.h>

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_STYLE __attribute__((format(printf, 1, 2)))

/* A new string, printf style. */
const char *text_of(const char *format, ...) PRINTF_STYLE;

bool contains(const char *text, const char *part);
int occurrences(const char *text, const char *part);

#define EXPECT_CONTAINS(text, part) cr_expect(contains(text, part), "no \"%s\" in:\n%s", part, text)
#define EXPECT_LACKS(text, part) cr_expect(!contains(text, part), "\"%s\" in:\n%s", part, text)

/* An empty folder, the same one for the whole test. Commands know it as "$T". */
const char *temp_folder(void);

/* The path of `name` in that folder. Creates nothing. */
const char *temp_path(const char *name);

/* These create the folders on the way to `path`, and return `path`. */
const char *write_bytes(const char *path, const void *bytes, size_t size);
const char *write_text(const char *path, const char *text);
const char *write_script(const char *path, const char *lines_of_sh); /* executable */

/* The whole file, with a zero byte after it. `size` may be NULL. */
const char *read_file(const char *path, size_t *size);

bool file_exists(const char *path);

typedef struct {
    const char *command;
    int status;            /* the exit code, or 128 plus the signal that ended it */
    const char *out, *err; /* all that it wrote to stdout and to stderr */
} Outcome;

/* Runs a line of sh, printf style, in the repository's root and with nothing on stdin:
 *     Outcome run = run_command("./step%02d --labels \"$T/labels\"", 5); */
Outcome run_command(const char *format, ...) PRINTF_STYLE;

/* Ends the test, showing the command and its output, unless it exited with `status`. */
void assert_status(Outcome outcome, int status);

/* `text` as one word of sh, whatever it holds. */
const char *shell_quote(const char *text);

/* For support's own use: frees `memory`, from malloc, when the test ends. */
void *free_at_exit(void *memory);

#endif

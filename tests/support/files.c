#include "support/support.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[4096];
static pid_t folder_owner;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void remove_folder(void)
{
    if (getpid() == folder_owner) /* not in a child that the test forked */
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *temp_folder(void)
{
    if (folder[0])
        return folder;
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/ladder-XXXXXX", parent && *parent ? parent : "/tmp");
    cr_assert_not_null(mkdtemp(folder), "%s: %s", folder, strerror(errno));
    setenv("T", folder, 1);
    folder_owner = getpid();
    atexit(remove_folder);
    return folder;
}

const char *temp_path(const char *name)
{
    return text_of("%s/%s", temp_folder(), name);
}

const char *write_bytes(const char *path, const void *bytes, size_t size)
{
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(text_of("%.*s", (int)(slash - path), path), 0777); /* fopen() reports a failure */
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file, "%s: %s", path, strerror(errno));
    size_t written = fwrite(bytes, 1, size, file);
    int closed = fclose(file);
    cr_assert(written == size && closed == 0, "%s: %s", path, strerror(errno));
    return path;
}

const char *write_text(const char *path, const char *text)
{
    return write_bytes(path, text, strlen(text));
}

const char *write_script(const char *path, const char *lines_of_sh)
{
    write_text(path, text_of("#!/bin/sh\n%s\n", lines_of_sh));
    cr_assert(chmod(path, 0755) == 0, "%s: %s", path, strerror(errno));
    return path;
}

const char *read_file(const char *path, size_t *size)
{
    struct stat status;
    cr_assert(stat(path, &status) == 0, "%s: %s", path, strerror(errno));
    size_t expected = (size_t)status.st_size;
    char *bytes = free_at_exit(calloc(expected + 1, 1));
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "%s: %s", path, strerror(errno));
    size_t got = fread(bytes, 1, expected, file);
    fclose(file);
    cr_assert(got == expected, "%s: read %zu of %zu bytes", path, got, expected);
    if (size)
        *size = got;
    return bytes;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

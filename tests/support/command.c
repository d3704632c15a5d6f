#include "support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A file in memory: unlike a pipe it never fills, and it leaves the test's folder empty. */
static int open_capture(void)
{
    int capture = memfd_create("output", MFD_CLOEXEC);
    cr_assert(capture >= 0, "memfd_create: %s", strerror(errno));
    return capture;
}

static const char *close_capture(int capture)
{
    const char *text = read_file(text_of("/proc/self/fd/%d", capture), NULL);
    close(capture);
    return text;
}

static pid_t start_shell(char *command, int out, int err)
{
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&streams, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, err, STDERR_FILENO);

    /* Signals that the runner ignores, SIGPIPE among them, must act as they do for a user. */
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    pid_t child = 0;
    char *arguments[] = {"sh", "-c", command, NULL};
    int failure = posix_spawn(&child, "/bin/sh", &streams, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&streams);
    posix_spawnattr_destroy(&attributes);
    cr_assert(failure == 0, "/bin/sh: %s", strerror(failure));
    return child;
}

Outcome run_command(const char *format, ...)
{
    char *command = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&command, format, arguments);
    va_end(arguments);
    free_at_exit(length < 0 ? NULL : command);

    temp_folder();        /* sets $T */
    unsetenv("BXFI_MAP"); /* or a runner that the command starts takes itself for our worker */
    int out = open_capture(), err = open_capture(), status = 0;
    pid_t child = start_shell(command, out, err);
    while (waitpid(child, &status, 0) < 0)
        cr_assert(errno == EINTR, "waitpid: %s", strerror(errno));
    return (Outcome){.command = command,
                     .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     .out = close_capture(out),
                     .err = close_capture(err)};
}

void assert_status(Outcome outcome, int status)
{
    cr_assert(outcome.status == status, "`%s` exited with %d, not %d:\n%s%s", outcome.command,
              outcome.status, status, outcome.out, outcome.err);
}

/* How everything in common/ fails: a status, which is also the exit code, and a message. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

typedef enum {
    STATUS_OK = 0,
    STATUS_WRONG = 1,   /* a wrong result or a kernel fault */
    STATUS_USAGE = 2,   /* bad usage or input */
    STATUS_MACHINE = 3, /* this machine cannot do it: no GPU, no memory, no disk space */
    /* These two never leave the process. */
    STATUS_DONE = 100,    /* nothing is left to do, as after --help */
    STATUS_SIMULATE = 101 /* the GPU build hands the run over to the simulated build */
} Status;

typedef struct {
    char message[1024]; /* names the file and the cause; no final full stop or line end */
} Error;

/* Writes the message, printf style. */
void error_set(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* `return FAIL(error, STATUS_USAGE, "%s: no bands", path);` */
#define FAIL(error, status, ...) (error_set(error, __VA_ARGS__), (status))

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        Status tried = (call);                                                                     \
        if (tried != STATUS_OK)                                                                    \
            return tried;                                                                          \
    } while (0)

#endif

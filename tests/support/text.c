#include "support/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void release(int status, void *memory)
{
    (void)status;
    free(memory);
}

void *free_at_exit(void *memory)
{
    cr_assert_not_null(memory, "out of memory");
    on_exit(release, memory);
    return memory;
}

const char *text_of(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return free_at_exit(length < 0 ? NULL : text);
}

bool contains(const char *text, const char *part)
{
    return strstr(text, part) != NULL;
}

int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (const char *at = strstr(text, part); at && *part; at = strstr(at + strlen(part), part))
        count++;
    return count;
}

const char *shell_quote(const char *text)
{
    char *quoted = free_at_exit(malloc(4 * strlen(text) + 3));
    char *end = stpcpy(quoted, "'");
    for (; *text; text++) {
        if (*text == '\'')
            end = stpcpy(end, "'\\''");
        else
            *end++ = *text;
    }
    stpcpy(end, "'");
    return quoted;
}

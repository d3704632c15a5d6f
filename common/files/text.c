#include "files/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { BYTE_ORDER_MARK = 0xfeff, REPLACEMENT = 0xfffd, DOS_END_OF_FILE = 0x1a };

typedef struct {
    const unsigned char *at, *end;
    enum { BYTES, UTF16_LITTLE, UTF16_BIG } encoding;
} Reader;

static uint32_t next_unit(Reader *reader)
{
    if (reader->end - reader->at < 2) {
        reader->at = reader->end;
        return 0;
    }
    uint32_t first = reader->at[0];
    uint32_t second = reader->at[1];
    reader->at += 2;
    return reader->encoding == UTF16_BIG ? first << 8 | second : second << 8 | first;
}

static uint32_t next_utf16(Reader *reader)
{
    uint32_t unit = next_unit(reader);
    if (unit < 0xd800 || unit > 0xdfff)
        return unit;
    Reader ahead = *reader;
    uint32_t low = next_unit(&ahead);
    if (unit > 0xdbff || low < 0xdc00 || low > 0xdfff)
        return REPLACEMENT;
    *reader = ahead;
    return 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00);
}

/* Windows-1252 differs from Latin-1 only in these 32 places. */
static uint32_t from_windows_1252(unsigned char byte)
{
    static const uint16_t special[32] = {
        0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178};
    return byte >= 0x80 && byte < 0xa0 ? special[byte - 0x80] : byte;
}

/* A UTF-8 character or, where the bytes are not one, a Windows-1252 character. */
static uint32_t next_utf8(Reader *reader)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    unsigned char lead = *reader->at++;
    int more = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    if (more == 0 || lead > 0xf4 || reader->end - reader->at < more)
        return from_windows_1252(lead);
    uint32_t code = lead & (0x3fU >> more);
    for (int i = 0; i < more; i++) {
        if ((reader->at[i] & 0xc0) != 0x80)
            return lead;
        code = code << 6 | (reader->at[i] & 0x3fU);
    }
    if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return lead;
    reader->at += more;
    return code;
}

static char *put_utf8(char *to, uint32_t code)
{
    static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(lead[more] | code >> (6 * more));
    while (more--)
        *to++ = (char)(0x80 | ((code >> (6 * more)) & 0x3f));
    return to;
}

/* UTF-16 shows in its byte order mark or, lacking one, in the zero half of each ASCII letter. */
static Reader start_reading(const unsigned char *bytes, size_t size)
{
    Reader reader = {bytes, bytes + size, BYTES};
    if (size < 4)
        return reader;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1] && !bytes[3]))
        reader.encoding = UTF16_LITTLE;
    if ((bytes[0] == 0xfe && bytes[1] == 0xff) || (bytes[1] && !bytes[0] && !bytes[2]))
        reader.encoding = UTF16_BIG;
    return reader;
}

static Status refuse_binary(const char *path, const unsigned char *bytes, size_t size, int line,
                            Error *error)
{
    if (size >= 4 && (memcmp(bytes, "PK\3\4", 4) == 0 || memcmp(bytes, "\xd0\xcf\x11\xe0", 4) == 0))
        return FAIL(error, STATUS_USAGE,
                    "%s: is a workbook or an archive, not text; save the sheet as CSV", path);
    return FAIL(error, STATUS_USAGE, "%s:%d: has a zero byte, so it is not a text file", path,
                line);
}

Status text_decode(const char *path, const unsigned char *bytes, size_t size, char **text,
                   Error *error)
{
    char *start = malloc(3 * size + 1); /* a byte becomes at most three */
    if (!start)
        return OUT_OF_MEMORY(error, path);
    char *to = start;
    int line = 1;
    bool ended = false; /* some programs pad a text file with zeros */
    uint32_t previous = 0;
    for (Reader reader = start_reading(bytes, size); reader.at < reader.end;) {
        uint32_t code = reader.encoding == BYTES ? next_utf8(&reader) : next_utf16(&reader);
        if (ended && code != 0) {
            free(start);
            return refuse_binary(path, bytes, size, line, error);
        }
        if (code == 0) {
            ended = true;
        } else if (code == '\r' || code == '\n') {
            if (code == '\r' || previous != '\r') {
                *to++ = '\n';
                line++;
            }
        } else if (code != BYTE_ORDER_MARK && code != DOS_END_OF_FILE) {
            to = put_utf8(to, code);
        }
        previous = code;
    }
    *to = '\0';
    *text = start;
    return STATUS_OK;
}

static Status load_stream(FILE *file, const char *path, const char *what, size_t limit, char **text,
                          Error *error)
{
    struct stat about;
    bool sized = fstat(fileno(file), &about) == 0 && S_ISREG(about.st_mode);
    size_t size = sized ? (size_t)about.st_size : limit;
    Status status = STATUS_OK;
    if (size <= limit) {
        unsigned char *bytes = malloc(size + 1);
        if (!bytes)
            return OUT_OF_MEMORY(error, path);
        size = fread(bytes, 1, size + 1, file);
        if (ferror(file))
            status = FAIL(error, STATUS_USAGE, "%s: cannot read the %s: %s", path, what,
                          strerror(errno));
        else if (size <= limit)
            status = text_decode(path, bytes, size, text, error);
        free(bytes);
    }
    if (size > limit)
        return FAIL(error, STATUS_USAGE, "%s: is larger than the limit for a %s, %zu MB", path,
                    what, limit >> 20);
    return status;
}

Status text_load(const char *path, const char *what, size_t limit, char **text, Error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FAIL(error, STATUS_USAGE, "%s: cannot open the %s: %s", path, what, strerror(errno));
    Status status = load_stream(file, path, what, limit, text, error);
    fclose(file);
    return status;
}

/* The bytes of white space at `text`: ASCII, no-break, or zero-width. */
static size_t space_length(const char *text)
{
    if (isspace((unsigned char)*text))
        return 1;
    if (strncmp(text, "\u00a0", 2) == 0)
        return 2;
    return strncmp(text, "\u200b", 3) == 0 ? 3 : 0;
}

char *text_trim(char *text)
{
    while (space_length(text))
        text += space_length(text);
    char *end = text;
    for (char *at = text; *at;) {
        size_t space = space_length(at);
        at += space ? space : 1;
        if (!space)
            end = at;
    }
    *end = '\0';
    return text;
}

bool text_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    while (*words) {
        size_t candidate = strcspn(words, " ");
        if (candidate == length && strncasecmp(word, words, length) == 0)
            return true;
        words += candidate + (words[candidate] == ' ');
    }
    return false;
}

Printable text_printable(const char *text, int most)
{
    Printable copy = {0};
    char *to = copy.text;
    const char *full = copy.text + sizeof copy.text - 5;
    Reader reader = {(const unsigned char *)text, (const unsigned char *)text + strlen(text),
                     BYTES};
    for (; reader.at < reader.end && copy.characters < most && to < full; copy.characters++) {
        uint32_t code = next_utf8(&reader);
        to = put_utf8(to, code < 0x20 || (code >= 0x7f && code < 0xa0) ? ' ' : code);
    }
    return copy;
}

# Checks one page's quotations. A fenced block after <!-- quote: PATH --> must be consecutive lines
# of that file, indentation aside. A line ... skips any number.

function trimmed(line)
{
    gsub(/^[ \t]+|[ \t\r]+$/, "", line)
    return line
}

function report(message)
{
    printf "%s:%d: %s\n", FILENAME, marker_line, message
    failed = 1
}

# Whether quoted[first..last] stands in the source at `at`.
function stands_at(at, first, last,    i)
{
    for (i = first; i <= last; i++) {
        if (at + i - first > source_lines || source[at + i - first] != quoted[i]) {
            furthest = i > furthest ? i : furthest
            return 0
        }
    }
    return 1
}

function check(    line, first, last, at, compared)
{
    for (source_lines = 0; (getline line < path) > 0;)
        source[++source_lines] = trimmed(line)
    close(path)
    if (!source_lines)
        return report("cannot read " path)
    at = 1
    for (first = 1; first <= quoted_lines; first = last + 2) {
        for (last = first - 1; last < quoted_lines && quoted[last + 1] != "...";)
            last++
        furthest = first
        while (at <= source_lines + 1 && !stands_at(at, first, last))
            at++
        if (at > source_lines + 1)
            return report(path " does not go on with: " quoted[furthest])
        at += last - first + 1
        compared += last - first + 1
    }
    if (!compared)
        report("the quotation is empty")
}

/^[ \t]*```/ {
    if (fenced && path != "") {
        check()
        path = ""
    }
    fenced = !fenced
    quoted_lines = 0
    next
}
fenced { quoted[++quoted_lines] = trimmed($0); next }
path != "" && NF { report("no fenced block follows the marker"); path = "" }
/^[ \t]*<!-- quote: / { path = $3; marker_line = FNR }

END {
    if (path != "")
        report("no fenced block follows the marker")
    exit failed
}

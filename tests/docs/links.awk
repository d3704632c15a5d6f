# Checks that one page's links and images lead to files, and to headings, that exist. Links to other
# sites are not followed.

function report(message)
{
    printf "%s:%d: %s\n", FILENAME, FNR, message
    failed = 1
}

# Anchors are made as GitHub makes them.
function has_heading(page, anchor,    line, found, in_code)
{
    while ((getline line < page) > 0) {
        if (line ~ /^[ \t]*```/)
            in_code = !in_code
        if (in_code || !sub(/^#+ +/, "", line))
            continue
        line = tolower(line)
        gsub(/[^a-z0-9 _-]/, "", line)
        gsub(/ /, "-", line)
        found = found || line == anchor
    }
    close(page)
    return found
}

function check(target,    parts, file)
{
    if (target ~ /^[a-z]+:/)
        return
    split(target, parts, "#")
    file = FILENAME
    if (parts[1] != "") {
        sub(/[^\/]*$/, "", file)
        file = file parts[1]
    }
    if (file ~ /'/ || system("test -e '" file "'") != 0)
        report("no file " parts[1])
    else if (parts[2] != "" && file ~ /\.md$/ && !has_heading(file, parts[2]))
        report("no heading " target)
}

/^[ \t]*```/ { fenced = !fenced }
!fenced {
    rest = $0
    gsub(/`[^`]*`/, "", rest)
    while (match(rest, /\]\([^) ]+|(src|href)="[^"]+/)) {
        link = substr(rest, RSTART, RLENGTH)
        rest = substr(rest, RSTART + RLENGTH)
        sub(/^(\]\(|[a-z]+=")/, "", link)
        check(link)
    }
}

END { exit failed }

# Writes each fenced sh block of one page to a script in the folder `scripts`, and prints the
# block's line and the exit code that it should give. On the line before a block,
#   <!-- not run: REASON -->   leaves it out
#   <!-- exits: 1 -->          says that it is meant to fail so

/^[ \t]*```/ {
    fenced = !fenced
    if (script != "")
        close(script)
    script = ""
    if (fenced && $1 ~ /^```(sh|bash)$/ && before !~ /<!-- not run: ./) {
        script = scripts "/" FNR
        printf "" > script
        print FNR, match(before, /<!-- exits: [0-9]+/) ? substr(before, RSTART + 12) + 0 : 0
    }
    before = ""
    next
}
script != "" { print > script }
NF { before = $0 }

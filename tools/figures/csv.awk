# Splits one line of CSV into cells[1..n], and returns n. A quoted cell may hold commas.
function split_csv(line, cells,    n, cell)
{
    sub(/\r$/, "", line)
    split("", cells)
    for (n = 1; ; n++) {
        if (match(line, /^"([^"]|"")*"/)) {
            cell = substr(line, 2, RLENGTH - 2)
            line = substr(line, RLENGTH + 1)
            gsub(/""/, "\"", cell)
        } else {
            match(line, /^[^,]*/)
            cell = substr(line, 1, RLENGTH)
            line = substr(line, RLENGTH + 1)
        }
        cells[n] = cell
        if (line == "")
            return n
        line = substr(line, 2)
    }
}

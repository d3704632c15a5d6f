# Markdown tables of recorded data. `words` is a marker's words: the table's name, then its rows.

function is_table(what)
{
    return what ~ /^(times|kernels|counters|ladder)$/
}

function table(words, count)
{
    if (words[1] == "ladder")
        return ladder_table(count > 1 ? words[2] : "h100")
    if (count < 2)
        return complain("it names no row")
    if (words[1] == "times")
        return times_table(words, count)
    return words[1] == "kernels" ? kernels_table(words, count) : counters_table(words, count)
}

# `titles` has | between them. The first `text_columns` are aligned left, and the rest right.
function heading(titles, text_columns,    title, count, i, top, rule)
{
    count = split(titles, title, "|")
    for (i = 1; i <= count; i++) {
        top = top "| " title[i] " "
        rule = rule (i <= text_columns ? "| --- " : "| ---: ")
    }
    return top "|\n" rule "|\n"
}

function unless_zero(value)
{
    return value ? three_digits(value) : ""
}

function times_table(words, count,    i, row, text)
{
    text = heading("run|ms|speed-up|GB/s|TFLOP/s", 1)
    for (i = 2; i <= count; i++) {
        row = words[i]
        text = text "| `" row "` | " three_digits(ms(row)) " | " \
               three_digits(quotient(ms(words[2]), ms(row))) " | " unless_zero(gbs(row)) " | " \
               unless_zero(tflops(row)) " |\n"
    }
    return text
}

function kernels_table(words, count,    i, k, key, names, kernels, text)
{
    text = heading("run|kernel|ms|registers|occupancy", 2)
    for (i = 2; i <= count; i++) {
        key = key_of(words[i], "h100")
        if (!(key in kernel_names))
            return no_row(key, "bench")
        if (!(kernels = split(kernel_names[key], names, " ")))
            return complain(words[i] " has no kernels")
        for (k = 1; k <= kernels; k++)
            text = text "| " (k == 1 ? "`" words[i] "`" : "") " | `" names[k] "` | " \
                   three_digits(kernel[key, names[k], "ms"]) " | " \
                   kernel[key, names[k], "registers"] " | " \
                   sprintf("%.0f%%", 100 * kernel[key, names[k], "occupancy"]) " |\n"
    }
    return text
}

# A column for each row named, and a line for each counter that is not zero in all of them.
function counters_table(words, count,    titles, i, c, line, value, any, text)
{
    titles = "simulated at " cube_size(counted_size[key_of(words[2], "simulator")])
    for (i = 2; i <= count; i++) {
        titles = titles "|`" words[i] "`"
        counter(words[i], "threads") # complains if the row is missing
    }
    text = heading(titles, 1)
    for (c = 1; c <= counter_count; c++) {
        line = counter_columns[c]
        if (line ~ /^(cube_|scratch_|library_|async_requests|async_sectors)/)
            continue # finer cuts, which are there for `count`
        sub(/_bytes$/, " bytes asked for", line)
        gsub(/_/, " ", line)
        any = 0
        for (i = 2; i <= count; i++) {
            value = counter(words[i], counter_columns[c])
            any = any || value
            line = line " | " whole(value)
        }
        if (any)
            text = text "| " line " |\n"
    }
    return text
}

# What a lesson's first heading says after "Step 05: ".
function lesson_title(lesson,    line)
{
    getline line < lesson
    close(lesson)
    sub(/^#+ *([Ss]tep )?[0-9]*[:.]? */, "", line)
    return line
}

function ladder_line(label, about, row, gain, floor_ms)
{
    return "| " label " | " about " | " three_digits(ms(row)) " | " unless_zero(gain) " | " \
           (floor_ms ? three_digits(quotient(ms(row), floor_ms)) : "") " |\n"
}

function ladder_table(card,    floor_ms, lessons, lesson, number, row, before, text)
{
    floor_ms = ms("yardsticks/read@" card)
    text = heading("step|idea|ms|gain on the step before|times the floor", 2)
    lessons = "ls steps/[0-9][0-9]-*/README.md 2>/dev/null"
    while ((lessons | getline lesson) > 0) {
        number = substr(lesson, 7, 2)
        row = "step" number "@" card
        if (number == "00" && card != "h100" && !(row in kernel_names))
            continue # it does not depend on the card
        # Step 11 times the upload too, so it is no rung of the same ladder.
        if (number == "11")
            before = floor_ms = 0
        text = text ladder_line("[" number "](" to_root lesson ")", lesson_title(lesson), row,
                                quotient(before, ms(row)), floor_ms)
        before = ms(row)
        row = "step" number "/wgmma@" card
        if (row in kernel_names)
            text = text ladder_line("", "the same with `--variant wgmma`, on Hopper only", row,
                                    quotient(before, ms(row)), floor_ms)
    }
    close(lessons)
    return text yardstick_lines(card)
}

function yardstick_lines(card,    list, count, i, row, text)
{
    count = split("numpy|NumPy with OpenBLAS, on the CPU|" \
                  "pytorch/eager|PyTorch, without the tally|" \
                  "pytorch/compiled|`torch.compile`, without the tally|" \
                  "yardsticks/cublas|cuBLAS SGEMM, then one kernel for the rest|" \
                  "yardsticks/sgemm|cuBLAS SGEMM alone|" \
                  "yardsticks/read|**the floor**: reading the cube once", list, "|")
    for (i = 1; i < count; i += 2) {
        row = list[i] "@" card
        if (row ~ /^yardsticks/ || row in kernel_names) # the peers are optional
            text = text ladder_line("", list[i + 1], row, 0, ms("yardsticks/read@" card))
    }
    return text
}

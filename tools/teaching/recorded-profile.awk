# Prints the rows of profiles.csv whose program and variant are those given with -v, in Nsight
# Compute's own words. is_pipeline says that the step works in chunks. Exits 1 if there are none.
BEGIN {
    MEANING["barrier"] = "waiting at __syncthreads for the block's other warps"
    MEANING["branch_resolving"] = "waiting to learn where a branch goes"
    MEANING["dispatch_stall"] = "held back by the dispatcher"
    MEANING["drain"] = "finished, and waiting for its stores to land"
    MEANING["gmma"] = "waiting for a wgmma"
    MEANING["lg_throttle"] = "the queue of global loads, stores and atomics is full"
    MEANING["long_scoreboard"] = "waiting for a load from global or local memory"
    MEANING["math_pipe_throttle"] = "the arithmetic unit that it needs is busy"
    MEANING["mio_throttle"] = "the queue for shared memory and special functions is full"
    MEANING["no_instruction"] = "waiting for its next instruction to be fetched"
    MEANING["not_selected"] = "ready, but another warp went first"
    MEANING["short_scoreboard"] = "waiting for shared memory, a shuffle or a special function"
    MEANING["tex_throttle"] = "the queue for textures is full"
    MEANING["wait"] = "waiting the fixed few cycles that an instruction takes"
}

{ count = split_csv($0, cells) }

NR == 1 {
    for (i = 1; i <= count; i++)
        title[i] = cells[i]
}

cells[1] == program && cells[2] == variant {
    rows++
    for (i = 1; i <= count; i++)
        cell[rows, title[i]] = cells[i]
}

function shown(row, column, format, unit)
{
    return cell[row, column] == "" ? "n/a" : sprintf(format, cell[row, column] / unit)
}

function percent(row, column)
{
    return shown(row, column, "%.0f%%", 1)
}

function line(label, text)
{
    printf "  %-15s %s\n", label, text
}

function print_stalls(row,    stalls, count, i, parts)
{
    line("warp stalls", shown(row, "warp_cycles", "%.1f", 1) \
         " cycles from one instruction of a warp to its next")
    count = split(cell[row, "stalls"], stalls, " ")
    for (i = 1; i <= count; i++) {
        split(stalls[i], parts, ":")
        line("", sprintf("%6.1f  %-18s  %s", parts[2], parts[1], MEANING[parts[1]]))
    }
}

function print_kernel(row)
{
    printf "\n%s: %s\n", cell[row, "kernel"], shown(row, "ns", "%.4g ms", 1e6)
    line("speed of light", "SM " percent(row, "sm_percent") ", L1 " percent(row, "l1_percent") \
         ", L2 " percent(row, "l2_percent") ", DRAM " percent(row, "dram_percent") " of peak")
    line("memory", shown(row, "dram_read_bytes", "%.1f MB", 1e6) " read from DRAM and " \
         shown(row, "dram_write_bytes", "%.1f MB", 1e6) " written; hit rates L1 " \
         percent(row, "l1_hit_percent") ", L2 " percent(row, "l2_hit_percent"))
    line("occupancy", percent(row, "achieved_occupancy") " achieved, " \
         percent(row, "theoretical_occupancy") " theoretical; " \
         shown(row, "registers", "%d", 1) " registers a thread")
    print_stalls(row)
}

END {
    if (rows == 0)
        exit 1
    print "This is a recording, not a run on this machine, and it knows nothing of your edits."
    printf "Nsight Compute on %s%s: %s, size %s, commit %s.\n", program,
           variant == "default" ? "" : " --variant " variant, cell[1, "device"], cell[1, "size"],
           cell[1, "commit"]
    if (is_pipeline)
        print "These are the kernels of its first chunk alone."
    for (row = 1; row <= rows; row++) {
        # These set the job up, and are over before the card is full.
        if (cell[row, "kernel"] ~ /^(clear_tally|pack_.*)$/)
            left_out = left_out " " cell[row, "kernel"]
        else
            print_kernel(row)
    }
    print "\nL1 and occupancy are of the multiprocessors that had work; the rest, of the whole card."
    print "Each kernel ran alone, with empty caches. Writes still in L2 at its end are not counted."
    if (left_out != "")
        print "Too short to say anything:" left_out "."
}

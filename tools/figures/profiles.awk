# Figures and tables from Nsight Compute's recorded summaries.

function nsight(name, column,    key, value)
{
    key = key_of(name, "h100")
    if (!((key, named_kernel, column) in profiled))
        return complain("profiles.csv has no " column " for " name " ('make profiles RECORD=1' records it)")
    value = profiled[key, named_kernel, column]
    if (value !~ /^[0-9.]+$/)
        return complain("the " column " of " name " is not a number")
    return column ~ /_bytes$/ ? three_digits(value / 1e6) : whole(value)
}

# A case's names are long, and its variant says enough if that is a single kernel.
function needs_kernel_column(words, count,    i, key, names)
{
    for (i = 2; i <= count; i++) {
        key = key_of(words[i], "h100")
        if (key ~ /^step/ || (key in profiled_names && split(profiled_names[key], names, " ") > 1))
            return 1
    }
    return 0
}

# Kernels of a few microseconds are left out, since their shares of peak mean nothing.
function profile_table(words, count,    i, k, u, key, names, kernels, units, line, stall, text, before,
                       named)
{
    split("sm_percent l1_percent l2_percent dram_percent achieved_occupancy", units, " ")
    named = needs_kernel_column(words, count)
    text = heading("run|" (named ? "kernel|" : "") "top stall|ms|SM|L1|L2|DRAM|occupancy|DRAM MB", 2 + named)
    for (i = 2; i <= count; i++) {
        key = key_of(words[i], "h100")
        if (!(key in profiled_names))
            return no_row(key, "profiles")
        kernels = split(profiled_names[key], names, " ")
        before = text
        for (k = 1; k <= kernels; k++) {
            if (profiled[key, names[k], "ns"] + 0 < 10000)
                continue
            split(profiled[key, names[k], "stalls"], stall, ":")
            line = "| `" words[i] (named ? "` | `" names[k] : "") "` | `" stall[1] "` | " \
                   three_digits(profiled[key, names[k], "ns"] / 1e6)
            for (u = 1; u in units; u++)
                line = line " | " whole(profiled[key, names[k], units[u]]) "%"
            text = text line " | " three_digits((profiled[key, names[k], "dram_read_bytes"] + \
                                                 profiled[key, names[k], "dram_write_bytes"]) / 1e6) " |\n"
        }
        if (text == before)
            return complain(words[i] " has no kernel of 10 us or more; quote its cells with nsight")
    }
    return text
}

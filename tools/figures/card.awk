# The folder name for the device in a timing CSV's first row:
# "NVIDIA H100 80GB HBM3" gives h100, and "NVIDIA GeForce RTX 4090" gives rtx-4090.
NR == 2 {
    split_csv($0, cells)
    count = split(tolower(cells[3]), words, /[^a-z0-9]+/)
    for (i = 1; i <= count; i++) {
        if (words[i] !~ /^(nvidia|geforce|tesla|gpu|generation|[0-9]+gb|hbm.*|sxm.*)?$/)
            name = name (name == "" ? "" : "-") words[i]
    }
    print name == "" ? "gpu" : name
}

# What the simulator counts, along the ladder. Each panel is what one or two steps set out to cut.
step(n) = sprintf("step%02d", n)
of(n, column) = count(step(n), column)
pixels(n) = pixels_of(text("size", on(step(n), "simulator")))
requests(n) = of(n, "load_requests") + of(n, "async_requests")

array TITLE[4] = [ \
    "bytes moved for each byte of the cube asked for", \
    "global load requests for each pixel", \
    "bytes stored for each pixel", \
    "global atomics for each pixel"]
measure(panel, n) = \
    panel == 1 ? 32 * of(n, "cube_sectors") / of(n, "cube_bytes") : \
    panel == 2 ? requests(n) / pixels(n) : \
    panel == 3 ? of(n, "store_bytes") / pixels(n) : of(n, "atomics") / pixels(n)
short(v) = v >= 10 ? grouped(int(v + 0.5)) : sprintf(v >= 1 ? "%.1f" : "%.2f", v)

do for [n = 1:10] {
    if (!has(on(step(n), "simulator"))) { exit error "no counters for ".step(n) }
}

eval canvas(700)
set output OUTPUT
set multiplot layout 2, 2 title "The simulator's counters, step by step" font ",22"
set border 1
unset ytics
set xtics 1 scale 0 format "%02.0f" offset 0, 0.3
set xrange [0.4:10.6]
set title font ",17" offset 0, -0.5
set lmargin 2
set rmargin 2
set boxwidth 0.75

do for [panel = 1:4] {
    set print $panel
    highest = 0
    do for [n = 1:10] {
        value = measure(panel, n)
        highest = value > highest ? value : highest
        # A step that halves the figure is drawn darker.
        print n, value, colour(n > 1 && value <= measure(panel, n - 1) / 2 ? BLUE : SKY)
    }
    set print
    set title TITLE[panel]
    set yrange [0:highest * 1.15]
    plot $panel using 1:2:3 with boxes linecolor rgb variable notitle, \
         $panel using 1:2:(short($2)) with labels offset 0, 0.6 font ",15" textcolor rgb INK notitle
}
unset multiplot

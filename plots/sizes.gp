# Time against the size of the cube, from `make bench PARTS=sizes`.
rows = "step03 step06 yardsticks/cublas step08 step10 yardsticks/read"
array NAME[6] = ["step 03", "step 06", "with cuBLAS", "step 08", "step 10", "the floor"]
array COLOUR[6] = [PURPLE, ORANGE, GREY, SKY, BLUE, GREEN]
array POINT[6] = [9, 5, 13, 11, 7, 0]

# $sweep has a block for each row on each card: pixels and milliseconds.
set print $sweep
do for [card in CARD." ".(OTHER ne "" ? OTHER : CARD)] {
    do for [row in rows] {
        print "1 NaN" # a block cannot be empty
        do for [size in text("sizes", on(row, card))] {
            print pixels_of(size), ms(on(row."=".size, card))
        }
        print ""
        print ""
    }
}
set print
if (text("sizes", "step10") eq "") { exit error "no sweep of step10 for ".CARD }
compared = OTHER ne "" && text("sizes", on("step08", OTHER)) ne ""

set output OUTPUT
set title "Time against the size of the cube"
set xlabel "pixels, each of 224 bands (log scale)"
set ylabel "milliseconds on the ".card_name(CARD)." (log scale)"
set logscale xy
set xrange [700:1.5e7]
set xtics ("1,000" 1e3, "10,000" 1e4, "100,000" 1e5, "1 million" 1e6, "10 million" 1e7)
set format y "%g"
unset mytics
set grid xtics ytics linestyle 100
set key outside right center reverse Left samplen 2 spacing 1.4 width -2

plot for [i = 1:6] $sweep index i - 1 with linespoints linewidth 3 pointtype POINT[i] \
        pointsize 0.8 linecolor rgb COLOUR[i] title NAME[i], \
     for [i = 1:(compared ? 6 : 0)] $sweep index i + 5 with lines linewidth 2 dashtype 3 \
        linecolor rgb COLOUR[i] title (i == 6 ? "dotted: ".card_name(OTHER) : "")

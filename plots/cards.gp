# The same code on two recorded cards.
OTHER = "h200"
if (!has(on("step10", OTHER))) { exit error "no rows for ".OTHER }
load "rungs.gp"
set title "The same steps on an H100 and an H200"
load "bars.gp"

# The same two kernels, launched in four ways.
set title "refine: how it is launched matters more than the kernel"
$bars << END
-                        "A launch for each patch"
refine/original          "as asked"                   slow
refine/sectors           "tuned"                      ours
refine/empty             "an empty kernel"            other
-                        "One graph"
refine/original-graph    "as asked"                   slow
refine/sectors-graph     "tuned"                      ours
refine/empty-graph       "an empty kernel"            other
-                        "A graph of 16 branches"
refine/original-branches "as asked"                   slow
refine/sectors-branches  "tuned"                      ours
refine/empty-branches    "an empty kernel"            other
-                        "One launch for all patches"
refine/original-batched  "as asked"                   slow
refine/best              "tuned"                      ours
refine/copy              "a copy of the useful bytes" floor
END
label_share = 0.32
load "bars.gp"

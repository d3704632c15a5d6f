# One order cannot beat a copy; five orders can move fewer bytes.
set title "waves: at the memory roof, only fewer bytes help"
$bars << END
-                    "One order"
waves/original       "as asked"                         slow
waves/no-shared      "without shared memory"            slow
waves/wide           "16-byte accesses"                 slow
waves/alternate      "sweeping to and fro"              slow
waves/copy-one-order "a copy of as many bytes"          floor
-                    "Five orders"
waves/five-launches  "five launches as asked"           slow
waves/fused-wide     "one pass, 16-byte accesses"       slow
waves/best           "one pass, 8-byte accesses"        ours
waves/copy           "a copy of as many bytes"          floor
END
load "bars.gp"

# From seconds to milliseconds: registers, then layout, then algebra.
set title "coupling: layout, and then algebra"
$bars << END
-                  "Element by element (from a slice)"
coupling/original  "as asked"                      slow
coupling/capped-64 "capped at 64 registers"        slow
coupling/capped-32 "capped at 32 registers"        slow
coupling/reordered "tables reordered"              slow
coupling/stride-1  "stride 1 across threads"       slow
-                  "As matrix products"
coupling/factored  "by a plain kernel"             slow
coupling/dgemms    "by cuBLAS, whole strips"       slow
coupling/best      "by cuBLAS, trimmed strips"     ours
coupling/one-dgemm "one DGEMM of equal work"       floor
END
logarithmic = 1
label_share = 0.38
load "bars.gp"

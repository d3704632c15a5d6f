# The bars of the ladder, for the charts that show it.
$bars << END
step00            "00  C on the CPU"                 other
step01            "01  a thread for each row"        ours
step02            "02  a thread for each pixel"      ours
step03            "03  stride-1 loads"               ours
step04            "04  reuse in registers"           ours
step05            "05  four pixels a thread"         ours
step06            "06  one fused kernel"             ours
step07            "07  warps, no shared memory"      ours
step08            "08  tiles in shared memory"       ours
step09            "09  tensor cores"                 ours
step10            "10  asynchronous copies"          ours
step10/wgmma      "10  with wgmma, Hopper only"      ours
-                 ""
numpy             "NumPy on the CPU"                 other
pytorch/eager     "PyTorch, no tally"                other
pytorch/compiled  "torch.compile, no tally"          other
yardsticks/cublas "cuBLAS and one kernel"            other
yardsticks/sgemm  "cuBLAS SGEMM alone"               other
yardsticks/read   "the floor: read the cube once"    floor
END
logarithmic = 1
floor_row = "yardsticks/read"

#!/bin/sh
# Runs one step under Nsight Compute, with the counters that show its idea.
#     profile.sh NN [the step's options]
set -u
number=$1
shift

loads=l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum,l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum
dram=dram__bytes_read.sum,dram__bytes_write.sum
busy=pct_of_peak_sustained_elapsed
case $number in
01 | 02) metrics=launch__thread_count,sm__warps_active.avg.$busy,$loads ;;
03) metrics=$loads,l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio ;;
04) metrics=$loads,$dram,launch__registers_per_thread ;;
05) metrics=$loads,smsp__sass_thread_inst_executed_op_ffma_pred_on.sum ;;
06) metrics=$dram,l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum ;;
07) metrics=l1tex__t_requests_pipe_lsu_mem_global_op_red.sum,lts__t_requests_op_red.sum ;;
08) metrics=$loads,smsp__inst_executed_op_shared_ld.sum,l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum ;;
09) metrics=sm__inst_executed_pipe_tensor.sum,dram__throughput.avg.$busy ;;
*) metrics=$dram,dram__throughput.avg.$busy,sm__warps_active.avg.$busy ;;
esac

instead="./step$number --explain gives the simulator's counters on any machine."
if ! command -v ncu >/dev/null; then
    echo "Nsight Compute (ncu) is not on the PATH. It comes with the CUDA toolkit, often in" \
        "/usr/local/cuda/bin. $instead" >&2
    exit 3
fi

log=$(mktemp) || exit 3
trap 'rm -f "$log"' EXIT
ncu --clock-control none --print-kernel-base function --metrics "gpu__time_duration.sum,$metrics" \
    "./step$number" --gpu --once "$@" >"$log" 2>&1
status=$?
cat "$log"

if grep -q ERR_NVGPUCTRPERM "$log"; then
    cat >&2 <<END

The driver keeps the GPU's counters for administrators. Any one of these will do:
  - run it as root:  sudo env "PATH=\$PATH" tools/profile.sh $number
  - ask for the line  options nvidia NVreg_RestrictProfilingToAdminUsers=0
    in a file in /etc/modprobe.d, and a reboot;
  - in a container, start it with --cap-add=SYS_ADMIN;
  - under WSL, allow the counters in the NVIDIA Control Panel's developer settings.
$instead
END
    exit 3
fi
if [ "$status" -ne 0 ]; then
    echo "Nsight Compute could not profile the step. $instead" >&2
fi
exit "$status"

#!/bin/bash
#SBATCH --job-name=kernel-ladder
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=8
#SBATCH --mem=32G
#SBATCH --time=00:20:00
#
# Submit from the repository's root, adding your cluster's --partition and --account:
#   sbatch tools/ladder.sbatch step05 step06    builds and runs those programs
#   sbatch tools/ladder.sbatch                  checks and times everything
# The job inherits your environment, so load the CUDA module first.
set -eu
cd "${SLURM_SUBMIT_DIR:-.}"
cores=${SLURM_CPUS_PER_TASK:-$(nproc)}
export OMP_NUM_THREADS=$cores

make doctor
if [ $# -gt 0 ]; then
    make -j"$cores" "$@"
    for program; do
        "./$program"
    done
else
    make -j"$cores" check
    make bench
    echo "Done. 'make plots' draws this run, on any machine that has gnuplot."
fi

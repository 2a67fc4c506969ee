#!/usr/bin/env bash
# One task of a job array: traces one shard, and requeues itself when its time runs out.
#
#   sbatch --array=0-7 array.sbatch SURVEY OUT.h5 8 [option of raytrace run]...
#
# The number of shards is an argument because Slurm's own count is of the tasks submitted, which are fewer
# when only some are run again. RAYTRACE names the program if it is not on the PATH.
#SBATCH --job-name=raytrace
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=USR1@60
set -euo pipefail
survey=${1:?give the survey} out=${2:?give the result file} shards=${3:?give the number of shards}

# srun inherits sbatch's --export, which would lose the PATH, but not always its --cpus-per-task.
status=0
srun --export=ALL ${SLURM_CPUS_PER_TASK:+"--cpus-per-task=$SLURM_CPUS_PER_TASK"} \
  "${RAYTRACE:-raytrace}" run "$survey" -o "$out" \
  --shard "$SLURM_ARRAY_TASK_ID/$shards" "${@:4}" || status=$?

# 75: stopped with its work saved. A cancelled job never gets here, since this shell is ended too.
if ((status == 75)); then scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"; fi
exit "$status"

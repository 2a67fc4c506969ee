#!/usr/bin/env bash
# Traces a shard on each GPU of an allocation, then merges. It requeues itself when its time runs out.
#
#   sbatch --nodes=2 --ntasks-per-node=4 --gpus-per-node=4 gpus.sbatch SURVEY OUT.h5 [option of raytrace run]...
#
# Ask for as many tasks as GPUs. RAYTRACE names the program if it is not on the PATH.
#SBATCH --job-name=raytrace
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=USR1@60
set -euo pipefail
survey=${1:?give the survey} out=${2:?give the result file}
raytrace=${RAYTRACE:-raytrace}

# The first task to stop must not have the others killed while they save.
status=0
srun --kill-on-bad-exit=0 --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "$raytrace" run "$survey" -o "$out" \
  --shard auto "${@:3}" || status=$?

if ((status == 0)); then
  force=()
  for option in "${@:3}"; do [[ $option != --force ]] || force=(--force); done
  srun --nodes=1 --ntasks=1 "$raytrace" merge "${out%.*}".[0-9]*-of-"$SLURM_NTASKS.${out##*.}" -o "$out" \
    "${force[@]}" || status=$?
fi

# 75: stopped with its work saved. A cancelled job never gets here, since this shell is ended too.
if ((status == 75)); then scontrol requeue "$SLURM_JOB_ID"; fi
exit "$status"

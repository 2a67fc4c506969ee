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

# Whatever the site's KillOnBadExit and WaitTime, the first task to end must not have the others killed.
# srun inherits sbatch's --export, which would lose the PATH, but not always its --cpus-per-task.
tasks=(srun --kill-on-bad-exit=0 --wait=0 --export=ALL ${SLURM_CPUS_PER_TASK:+"--cpus-per-task=$SLURM_CPUS_PER_TASK"})

# Slurm sets SLURM_NTASKS only for some ways of asking for tasks, but every step knows its own number.
shards=${SLURM_NTASKS:-$("${tasks[@]}" printenv SLURM_STEP_NUM_TASKS | tail -n 1)}

# With --force, each requeue would trace the finished shards again. So the old ones go once, at the first start.
options=() force=()
for option in "${@:3}"; do
  if [[ $option == --force ]]; then force=(--force); else options+=("$option"); fi
done
if ((${#force[@]} > 0 && ${SLURM_RESTART_COUNT:-0} == 0)); then
  rm -f -- "${out%.*}".[0-9]*-of-"$shards.${out##*.}"
fi

status=0
"${tasks[@]}" "$raytrace" run "$survey" -o "$out" --shard auto "${options[@]}" || status=$?

if ((status == 0)); then
  # The merge is a step so that it gets the signal. srun would take these variables for its options, and ask
  # one node for the whole job's GPUs and tasks.
  unset "${!SLURM_GPU@}" "${!SLURM_NTASKS_PER_@}" SLURM_{CPUS,MEM}_PER_GPU SLURM_TRES_{PER_TASK,BIND}
  srun --nodes=1 --ntasks=1 --gres=none --export=ALL \
    "$raytrace" merge "${out%.*}".[0-9]*-of-"$shards.${out##*.}" -o "$out" "${force[@]}" || status=$?
fi

# 75: stopped with its work saved. A cancelled job never gets here, since this shell is ended too.
if ((status == 75)); then scontrol requeue "$SLURM_JOB_ID"; fi
exit "$status"

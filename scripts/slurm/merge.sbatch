#!/usr/bin/env bash
# Merges OUT.K-of-N.h5 into OUT.h5. The shards stay, for you to remove.
#
#   sbatch merge.sbatch OUT.h5 N [option of raytrace run]...
#
# Of the options only --force matters here.
#SBATCH --job-name=raytrace-merge
#SBATCH --ntasks=1
#SBATCH --requeue
set -euo pipefail
out=${1:?give the result file} shards=${2:?give the number of shards}

force=()
for option in "${@:3}"; do [[ $option != --force ]] || force=(--force); done
exec "${RAYTRACE:-raytrace}" merge "${out%.*}".[0-9]*-of-"$shards.${out##*.}" -o "$out" "${force[@]}"

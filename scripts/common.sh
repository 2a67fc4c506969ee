# shellcheck shell=bash
# Sourced by the other scripts, mainly to find what is missing and, on Debian and Ubuntu, install it.

say() { printf '%s\n' "$*" >&2; }

# A script's opening comment is its help.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$1"; }

tree_of() { if [[ $1 == default ]]; then echo build; else echo "build-$1"; fi; }

# The environment of environment.yml brings its own compiler, libraries and Python.
in_conda_environment() { [[ -n ${CONDA_PREFIX:-} && -d $CONDA_PREFIX/include/yaml-cpp ]]; }

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]; }

# Installs those of the packages that are missing. Where it may not, it prints the command and lets the
# caller go on: a module or a private prefix may well provide the same thing.
need_packages() {
  if in_conda_environment || ! command -v dpkg-query >/dev/null; then return; fi
  local package missing=()
  for package; do is_installed "$package" || missing+=("$package"); done
  if ((${#missing[@]} == 0)); then return; fi

  if [[ $(id -u) != 0 || ${RAYTRACE_INSTALL:-yes} == no ]]; then
    say "Some packages are missing. To install them, run"
    say "    sudo apt-get update && sudo apt-get install --no-install-recommends ${missing[*]}"
    say "Without root, use environment.yml (see docs/install.md). Going on with what is here."
    return
  fi
  say "Installing with apt-get: ${missing[*]}"
  # One stale third-party source fails the update, and need not stop the install.
  apt-get update -qq >&2 || true
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}

# Prints the first Python that imports all the modules. The one on PATH is often not the system's, which
# alone sees the system's packages. `raytrace plot` searches in the same order.
find_python() {
  local IFS=, python
  for python in ${RAYTRACE_PYTHON:-python3,/usr/bin/python3}; do
    if "$python" -c "import $*" 2>/dev/null; then
      command -v "$python"
      return
    fi
  done
  return 1
}

# Sees to it that some Python has the modules, and prints that Python.
need_python() {
  if find_python "$@"; then return; fi
  local packages=("${@/#/python3-}")
  packages=("${packages[@]/xdist/pytest-xdist}")
  need_packages "${packages[@],,}"
  find_python "$@" || {
    say "No Python here has all of: $*. Install them, or name one that has in RAYTRACE_PYTHON."
    return 1
  }
}

# Keeps a venv that holds the packages of a requirements file: need_venv FOLDER FILE
need_venv() {
  if cmp -s "$2" "$1/requirements.txt"; then return; fi
  need_packages python3-venv
  say "Installing with pip, into $1: $(grep -v '^#' "$2" | xargs)"
  "$(find_python venv ensurepip)" -m venv --clear "$1"
  "$1/bin/pip" install --quiet --no-compile --disable-pip-version-check -r "$2"
  cp "$2" "$1/requirements.txt"
}

# shellcheck shell=bash
# What run.sh, test.sh and lint.sh share. Sourcing it defines $root and the functions below.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_packages=(g++ cmake ninja-build pkg-config libboost-program-options-dev libisal-dev)

# Installs those of the Debian or Ubuntu packages that are missing.
install_packages() {
  local package missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here. Assuming that these are installed: $*" >&2
    return
  fi
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} == 0)); then return; fi
  if ((EUID != 0)); then as_root=(sudo); fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq </dev/null >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" </dev/null >&2
}

# Puts the Python tools of tools/requirements.txt in build/venv, and that on the PATH.
install_python_tools() {
  local venv=$root/build/venv wanted=$root/tools/requirements.txt
  if ! cmp -s "$wanted" "$venv/requirements.txt"; then
    install_packages python3-venv
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$wanted"
    cp "$wanted" "$venv/requirements.txt"
  fi
  PATH=$venv/bin:$PATH
}

# Configures build/ with the given CMake options. The first time, it turns CUDA on if there is both
# a GPU and a toolkit, and then compiles for this machine's GPUs alone.
configure() {
  local gpus cuda=(-DLEXROW_CUDA=OFF)
  PATH=$PATH:/usr/local/cuda/bin
  if [[ -f $root/build/build.ninja ]]; then
    cuda=()
  elif gpus=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null); then
    if command -v nvcc >/dev/null; then
      gpus=$(tr -d . <<<"$gpus" | sort -u | paste -sd ';')
      cuda=(-DLEXROW_CUDA=ON "-DCMAKE_CUDA_ARCHITECTURES=$gpus")
    else
      echo "There is a GPU but no nvcc. To use it, install the CUDA toolkit and remove build/." >&2
    fi
  fi
  cmake -S "$root" --preset default --log-level=WARNING "${cuda[@]}" "$@" >&2
}

# shellcheck shell=bash
# What run.sh, test.sh and lint.sh share. Sourcing it defines $root and the functions below.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_packages=(g++ cmake ninja-build pkg-config libboost-program-options-dev
  libisal-dev libzstd-dev liblzma-dev libbz2-dev)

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

# The same for htslib, which only BAM needs. Its headers bring those of one libcurl, which must not
# displace another, so it is left out wherever it would remove a package.
install_htslib() {
  if [[ -e /usr/include/htslib/sam.h ]]; then return; fi
  if apt-get install --simulate --no-remove --no-install-recommends libhts-dev &>/dev/null; then
    install_packages libhts-dev
  fi
}

# Puts rapidgzip in build/rapidgzip, where the command looks for it. Debian has no package of it.
# Without it the command still works, so a failure here is only reported.
install_rapidgzip() {
  local venv=$root/build/rapidgzip
  if [[ -x $venv/bin/rapidgzip ]]; then return; fi
  install_packages python3-venv
  { python3 -m venv "$venv" &&
    "$venv/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: 'rapidgzip>=0.16'
  } </dev/null >&2 || echo "rapidgzip was not installed, so gzip files inflate on one thread." >&2
}

# Puts the Python tools of tools/requirements.txt in build/venv, and that on the PATH.
install_python_tools() {
  local venv=$root/build/venv wanted=$root/tools/requirements.txt
  if ! cmp -s "$wanted" "$venv/requirements.txt"; then
    install_packages python3-venv
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile \
      --requirement "$wanted"
    cp "$wanted" "$venv/requirements.txt"
  fi
  PATH=$venv/bin:$PATH
}

# Configures build/ with the given CMake options. The first time, it turns CUDA on if there is both
# a supported GPU and a toolkit, and then compiles for this machine's GPUs alone.
# It also precompiles the standard headers, unless an earlier call has said otherwise.
configure() {
  local first=()
  if [[ ! -e $root/build/CMakeCache.txt ]]; then first=(-DLEXROW_PRECOMPILE=ON); fi
  PATH=$PATH:/usr/local/cuda/bin
  cmake -S "$root" --preset default --log-level=WARNING -DLEXROW_GPUS=present "${first[@]}" \
    -DLEXROW_RAPIDGZIP_FOLDER="$root/build/rapidgzip/bin" "$@" >&2
}

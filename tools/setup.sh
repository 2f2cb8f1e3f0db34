# shellcheck shell=bash
# What the scripts of this folder share. Sourcing it moves to the top of the checkout.
set -euo pipefail
cd -P "$(dirname "${BASH_SOURCE[0]}")/.."

folder=build
build_packages=(
  build-essential cmake ninja-build pkg-config
  libsystemc-dev libboost-program-options-dev libspdlog-dev libyaml-cpp-dev nlohmann-json3-dev libfmt-dev
  libzstd-dev libdeflate-dev libxxhash-dev libdw-dev libgtest-dev libgmock-dev libbenchmark-dev libmpfr-dev
  libboost-context-dev libboost-filesystem-dev libboost-iostreams-dev
)

# install_packages PACKAGE...: installs those that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. If a step fails, install its equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if [[ $(id -u) != 0 ]]; then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable source fails the update, though the others may have all that is needed.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# install_from_conda FOLDER PACKAGE...: makes build/FOLDER, with what Debian 12 lacks or has too old a version of.
install_from_conda() {
  [[ ! -e build/$1/installed ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba, to install from conda-forge: ${*:2}" >&2
    return 1
  fi
  micromamba create --quiet --yes --prefix "$PWD/build/$1" --override-channels --channel conda-forge "${@:2}" >&2
  touch "build/$1/installed"
}

install_conda_packages() { install_from_conda conda python=3.11 pytorch-cpu numpy ml_dtypes pytest pip ruff mypy; }

# configure [CMAKE_OPTION]...: makes the build folder, or keeps it with its generator and options.
configure() {
  install_packages "${build_packages[@]}"
  if [[ ! -e $folder/build.ninja ]] || (($# > 0)); then
    CMAKE_GENERATOR=Ninja cmake -S . -B "$folder" --log-level=WARNING "$@" >&2
  fi
}

# build TARGETS [CMAKE_OPTION]...
build() {
  local wanted
  read -ra wanted <<<"$1"
  configure "${@:2}"
  cmake --build "$folder" --target "${wanted[@]}" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
}

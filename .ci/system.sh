# What .ci/run needs from the system.

# Recommended packages would include a system-wide PoCL.
apt_get() {
    local sudo=()
    [[ $EUID == 0 ]] || sudo=(sudo)
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends "$@"
}

# Installs the Debian package of each command that is absent.
install_missing() {
    local name missing=()
    for name in "$@"; do
        command -v "$name" >/dev/null || missing+=("$name")
    done
    if ((${#missing[@]})); then
        apt_get update
        apt_get install libc6-dev "${missing[@]}"  # gcc only recommends it.
    fi
}

# Selecting PoCL makes it compile and run a kernel.
pocl_works() {
    python -c 'import gpuarr; gpuarr.device("pocl")'
}

# The PoCL wheel exists only for x86-64, and does not know the newest CPUs. Its stand-ins are
# chosen through OCL_ICD_VENDORS, so that no other program's default device changes.
ensure_pocl() {
    pocl_works || use_conda_pocl "$1/pocl" || use_debian_pocl
}

use_conda_pocl() {
    local conda
    conda=$(type -P micromamba mamba conda | head -n 1) || true
    [[ $conda ]] || return 1
    echo "Trying conda-forge's PoCL."
    "$conda" create --yes --quiet --prefix "$1" --override-channels -c conda-forge pocl || return 1
    export OCL_ICD_VENDORS=$1/etc/OpenCL/vendors/pocl.icd
    pocl_works
}

use_debian_pocl() {
    echo "Trying the distribution's PoCL."
    apt_get update
    # The library alone, whose package name varies; pocl-opencl-icd would register it for everyone.
    apt_get install "$(apt-cache depends pocl-opencl-icd | awk '/Depends: libpocl/ { print $2 }')"
    export OCL_ICD_VENDORS=libpocl.so.2
    pocl_works
}

# Unpacks Mesa's OpenCL into the folder $1, and installs only what it depends on: the package itself
# would register two drivers for everyone.
install_rusticl() {
    mkdir "$1"
    apt_get update
    (cd "$1" && apt-get -qq download mesa-opencl-icd && dpkg-deb --extract ./*.deb .)
    apt_get satisfy "$(dpkg-deb --field "$1"/*.deb Depends)"
    echo "$1"/usr/lib/*/libRusticlOpenCL.so.1 >"$1/rusticl.icd"
}

# Runs a command with the rusticl in the folder $1 as its only driver.
under_rusticl() {
    RUSTICL_ENABLE=llvmpipe OCL_ICD_VENDORS=$1/rusticl.icd MESA_SHADER_CACHE_DIR=$1/cache \
        GPUARR_DEVICE=llvmpipe "${@:2}"
}

# Sourced to build for Linux on 64-bit ARM and to run the result under QEMU, as in
# `cargo_arm test -p spirant-glsl` and `qemu-aarch64 spirant`.
. "$(dirname "${BASH_SOURCE[0]}")/other-targets.sh"
install_packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross

export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64

# Cargo for ARM. What it builds is in `$CARGO_TARGET_DIR/aarch64-unknown-linux-gnu`.
cargo_arm() {
  RUSTC_BOOTSTRAP=1 cargo "$1" -Zbuild-std=std,panic_unwind --target aarch64-unknown-linux-gnu \
    "${@:2}"
}

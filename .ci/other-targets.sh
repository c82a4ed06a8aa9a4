# Sourced by the checks of other systems. It puts a Rust with their targets first on `PATH`, for
# machines whose rustup can add none. Targets that have no package are built with `-Zbuild-std`.
platform_tools=${SPIRANT_PLATFORMS:-$HOME/.cache/spirant-platforms}
if [[ ! -x $platform_tools/rust/bin/cargo ]]; then
  micromamba create -q -y -p "$platform_tools/rust" -c conda-forge {rust,rust-src}=1.96.0 \
    rust-std-{wasm32-unknown-unknown,x86_64-pc-windows-msvc,aarch64-apple-darwin}=1.96.0
fi

# Only the Rust tools, since the environment also holds a C compiler and linker of its own.
mkdir -p "$platform_tools/bin"
ln -sf "$platform_tools"/rust/bin/{cargo,cargo-clippy,clippy-driver,rustc,rustdoc} "$platform_tools/bin"
PATH=$platform_tools/bin:$PATH

# Two versions of Rust would rebuild each other's work in one folder.
export CARGO_TARGET_DIR=$PWD/target/other

# Installs Debian's packages unless they are there.
install_packages() {
  dpkg -s "$@" >/dev/null 2>&1 ||
    { apt-get update -q && apt-get install -q -y --no-install-recommends "$@"; }
}

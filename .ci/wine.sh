# Sourced to build for Windows with MinGW and to run the result under Wine, as in
# `cargo_windows test -p spirant-cli` and `wine spirant.exe`.
. "$(dirname "${BASH_SOURCE[0]}")/other-targets.sh"
install_packages wine wine64 {gcc,g++}-mingw-w64-x86-64-win32

export WINEPREFIX=$platform_tools/wine WINEDEBUG=-all
# Wine would offer to download .NET and a browser, and would open a debugger after a crash.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
# Wine decodes the names of files as the locale says.
export LC_ALL=C.UTF-8
# insta would ask Cargo for this, which cannot be run from Wine.
export INSTA_WORKSPACE_ROOT=$PWD

# Debian's Wine cannot start a program whose heap Linux has put at an address that Windows fixes,
# which is one in some thousands. So this `wine` runs without random addresses, where that works.
mkdir -p "$platform_tools/wine-bin"
if [[ ! -x $platform_tools/wine-bin/wine ]] && setarch -R true; then
  printf '#!/bin/sh\nexec setarch -R /usr/bin/wine "$@"\n' >"$platform_tools/wine-bin/wine"
  chmod +x "$platform_tools/wine-bin/wine"
fi
PATH=$platform_tools/wine-bin:$PATH

# Rust's standard library imports one function from a library that Wine 8 lacks.
random_library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
(
  flock 9
  if [[ ! -f $random_library ]]; then
    wine wineboot --init 9>&-
    wineserver --wait
    x86_64-w64-mingw32-gcc -shared -o "$random_library" -x c - -ladvapi32 <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
  return RtlGenRandom(data, (ULONG)size);
}
END
  fi
) 9>"$platform_tools/wine.lock"

export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=x86_64-w64-mingw32-gcc
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine

# Cargo for Windows. What it builds is in `$CARGO_TARGET_DIR/x86_64-pc-windows-gnu`.
cargo_windows() {
  RUSTC_BOOTSTRAP=1 cargo "$1" -Zbuild-std=std,panic_unwind --target x86_64-pc-windows-gnu "${@:2}"
}

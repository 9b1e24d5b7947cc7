#!/usr/bin/env bash
# Builds panocrop for Windows, and runs its tests under Wine. Arguments go to pytest.
# With `--app` it builds the app there instead, and tests that.
#
# It needs Python with pip, Rust, micromamba, and Debian's wine, wine64 and
# gcc-mingw-w64-x86-64-win32. What it installs stays in target/windows.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
python=${PYTHON:-python3} mingw=x86_64-w64-mingw32 target=x86_64-pc-windows-msvc
lld=$(rustc --print sysroot)/lib/rustlib/$(rustc --print host-tuple)/bin/rust-lld
mkdir -p "$root/target/windows" && cd "$root/target/windows"

# Wine's own ucrtbase lacks a function that NumPy calls, so the one beside python.exe is used.
export WINEPREFIX=$PWD/prefix WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase=n,b" WINEDEBUG=-all
export WINEPATH=Z:$PWD/python/Library/bin LC_ALL=C.UTF-8
export HF_HUB_OFFLINE=1 # The tests of the judge are skipped.
unset PYTHONPATH

install_python() {
    local conda=(micromamba create --quiet --yes --override-channels --channel conda-forge)
    "${conda[@]}" --prefix "$PWD/python" --platform win-64 python=3.11
    "${conda[@]}" --prefix "$PWD/std" --no-deps "rust-std-$target=$(rustc -V | cut -d' ' -f2)"

    # pyvips has no wheel. pip judges markers by this system, so it misses colorama,
    # pefile and pywin32-ctypes.
    "$python" - "$root/pyproject.toml" >requirements.txt <<'PYTHON'
import sys, tomllib
project = tomllib.load(open(sys.argv[1], "rb"))["project"]
extras = [project["optional-dependencies"][name] for name in ("edit", "faces", "formats", "train")]
print(*(line for line in sum(extras, project["dependencies"]) if "pyvips>" not in line), sep="\n")
PYTHON
    local pip=("$python" -m pip install --quiet --no-compile --target python/Lib/site-packages)
    "${pip[@]}" --platform win_amd64 --python-version 3.11 --only-binary :all: \
        --requirement requirements.txt colorama \
        flit-core hypothesis pip pytest pytest-timeout selenium tifftools \
        pyinstaller pefile pywin32-ctypes
    "${pip[@]}" --no-deps pyvips
}

install_wine() {
    wineboot --init
    wine winecfg -v win10
    $mingw-gcc -shared -o prefix/drive_c/windows/system32/bcryptprimitives.dll \
        "$root/tests/windows/prng.c" -ladvapi32
}

# Stands in for Microsoft's SDK, with MinGW's import libraries and some made from Python's DLLs.
install_libraries() {
    mkdir -p link
    for name in kernel32 ntdll userenv ws2_32 dbghelp; do
        cp /usr/$mingw/lib/lib$name.a link/$name.lib
    done
    cp "$($mingw-gcc -print-libgcc-file-name)" link/gcc.lib
    printf '!<arch>\n' >link/legacy_stdio_definitions.lib
    for pair in ucrtbase:msvcrt vcruntime140:vc; do
        printf 'LIBRARY %s.dll\nEXPORTS\n' "${pair%:*}" >link/exports.def
        $mingw-objdump -p "python/${pair%:*}.dll" |
            sed -n '/Ordinal\/Name Pointer/,/^$/s/^\t\[ *[0-9]*\] //p' >>link/exports.def
        "$lld" -flavor link /lib /machine:x64 /def:link/exports.def "/out:link/${pair#*:}.lib"
    done
    $mingw-gcc -O1 -c "$root/tests/windows/crt.c" -o link/crt.o
}

build() {
    CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=$lld \
        CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="--sysroot $PWD/std -Clinker-flavor=lld-link \
            -L $PWD/link -L $PWD/python/libs -Clink-arg=crt.o -Clink-arg=vc.lib -Clink-arg=gcc.lib" \
        PYO3_CROSS_PYTHON_VERSION=3.11 PYO3_BUILD_EXTENSION_MODULE=1 CARGO_INCREMENTAL=0 \
        CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_DEBUG_ASSERTIONS=false \
        cargo build --locked --manifest-path "$root/Cargo.toml" --target-dir cargo \
        --package panocrop-py --target $target
    cp cargo/$target/debug/_core.dll "$root/python/panocrop/_core.pyd"
    echo "Z:$root/python" >python/Lib/site-packages/panocrop.pth
}

for step in install_python install_wine install_libraries; do
    if [[ ! -e $step.done ]]; then
        $step
        touch $step.done
    fi
done
build

# Wine needs pipes, or none, for a program's input and output.
cd "$root"
in_wine() { wine target/windows/python/python.exe -m "$@" </dev/null 2>&1 | cat; }
if [[ ${1-} == --app ]]; then
    # The app's contents follow from the package's record, which is the same on every system.
    cp -r "$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"/panocrop-*.dist-info \
        target/windows/python/Lib/site-packages
    in_wine PyInstaller --noconfirm --log-level WARN --workpath target/windows/app \
        --distpath target/windows/dist app/panocrop.spec
    export PANOCROP_APP=target/windows/dist/panocrop
    cp target/windows/python/ucrtbase.dll $PANOCROP_APP
    set -- tests/test_app.py
fi
in_wine pytest --timeout 300 -p no:cacheprovider "$@"

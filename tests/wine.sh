#!/usr/bin/env bash
# Runs the tests on Windows Python under Wine: tests/wine.sh [pytest's arguments]
# It needs wine, micromamba and MinGW's gcc. The pseudo-terminal tests skip themselves there.
set -euo pipefail
cd "$(dirname "$0")/.."
windows=${WINDOWS_PYTHON:-$PWD/.venv-windows}

[ -f "$windows/python.exe" ] || micromamba create -y -q -p "$windows" -c conda-forge --platform win-64 python=3.11
if [ ! -d "$windows/Lib/site-packages/textual" ]; then
  # pip reads this machine's markers, so name what only Windows needs. odfpy has no wheel.
  python3 - <<'PYTHON' >"$windows/wanted.txt"
import tomllib
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
names = [*project["dependencies"], *project["optional-dependencies"]["test"], "colorama", "defusedxml"]
print("\n".join(name for name in names if not name.startswith("odfpy")))
PYTHON
  target=(--quiet --target "$windows/Lib/site-packages")
  python3 -m pip install "${target[@]}" --platform win_amd64 --python-version 3.11 --only-binary :all: -r "$windows/wanted.txt"
  python3 -m pip install "${target[@]}" --no-deps odfpy
fi

# Wine 8 lacks the library from which Rust code, such as calamine's and Arrow's, takes random bytes.
[ -f "$windows/bcryptprimitives.dll" ] || x86_64-w64-mingw32-gcc -shared -o "$windows/bcryptprimitives.dll" -x c - -ladvapi32 <<'C'
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) {
  return SystemFunction036(bytes, count);
}
C

export WINEDLLOVERRIDES=ucrtbase=n,b WINEDEBUG=-all WINEPREFIX="$windows/prefix"
export WINEPATH="Z:$windows;Z:$windows/Library/bin" PYTHONPATH="Z:$PWD"
wine "$windows/python.exe" -m pytest -n0 -p no:cacheprovider "$@" </dev/null 2>&1 | cat

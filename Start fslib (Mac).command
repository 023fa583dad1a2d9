#!/bin/sh
# Double-click to open fslib. The first time, this fetches uv, and uv fetches Python and the packages.

stop() {
  printf '\n%s\n\nPress Return to close this window.\n' "$1"
  read -r _
  exit 1
}

cd "$(dirname "$0")" || exit 1
[ -f run.py ] || stop "This launcher must stay in the fslib folder, beside run.py."
[ -w . ] || stop "This folder cannot be written to. Move it to one of your own, such as Documents."

PATH="$PWD/.uv:$PATH"
if ! command -v uv >/dev/null; then
  echo "Fetching uv, the program that installs Python."
  script=$(curl --fail --location --silent --show-error https://astral.sh/uv/install.sh) &&
    printf '%s\n' "$script" | UV_UNMANAGED_INSTALL="$PWD/.uv" sh
  command -v uv >/dev/null ||
    stop "uv could not be downloaded. Check the connection. A hospital's network may block it, so try another."
fi

# Trust the certificates that this computer trusts, which a hospital's proxy needs.
export UV_SYSTEM_CERTS=1
python() { uv run --no-project --isolated --python 3.11 python "$@"; }

python --version >/dev/null || stop "Python could not be downloaded. Check the connection, and try again."
python run.py prepare || stop "fslib is not ready. The reason is just above."
echo "Opening fslib in your browser. Leave this window open while you work."
python run.py "$@" || stop "fslib has stopped. Your studies are saved."

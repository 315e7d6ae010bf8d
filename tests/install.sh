# shellcheck shell=bash
# `install_missing` installs what the tests need, or stops and says exactly what to install.

has() { command -v "$1" >/dev/null; }

has_chromium() {
  [ -n "${CHROMIUM:-}" ] || has chromium-headless-shell || has chromium || has chromium-browser || has google-chrome
}

install_missing() {
  has cargo || { echo "Install Rust 1.95 or later from https://rustup.rs" >&2; return 1; }
  local packages=()
  postgres_bin >/dev/null || packages+=(postgresql)
  has redis-server || packages+=(redis-server)
  has_chromium || packages+=(chromium-headless-shell)
  has node || packages+=(nodejs)
  has npm || packages+=(npm)
  has faketime || packages+=(faketime)
  has openssl || packages+=(openssl)
  has shellcheck || packages+=(shellcheck)
  if [ ${#packages[@]} -gt 0 ]; then install_packages "${packages[@]}"; fi

  if [ "$(node -p 'parseInt(process.versions.node) >= 20')" != true ]; then
    echo "Install Node.js 20 or later from https://nodejs.org" >&2
    return 1
  fi
  if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; then
    rustup target add wasm32-unknown-unknown
  fi
  cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
  cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
  npm --prefix tests/browser ci --no-audit --no-fund --loglevel=error
}

install_packages() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" -eq 0 ] || as_root=(sudo --non-interactive "${as_root[@]}")
  if has apt-get && "${as_root[@]}" true 2>/dev/null; then
    echo "Installing $*"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >/dev/null
  else
    echo "The tests need: $*. On Debian: sudo apt-get install $*" >&2
    return 1
  fi
}

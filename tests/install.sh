# shellcheck shell=bash
# `install_missing` installs what the tests need, or stops and says exactly what to install.

has() { command -v "$1" >/dev/null; }

has_chromium() {
  [ -n "${CHROMIUM:-}" ] || has chromium-headless-shell || has chromium || has chromium-browser || has google-chrome
}

install_missing() {
  has cargo || { echo "Install Rust 1.95 or later from https://rustup.rs" >&2; return 1; }
  local packages=() folder
  postgres_bin >/dev/null || packages+=(postgresql)
  has redis-server || packages+=(redis-server)
  has_chromium || packages+=(chromium-headless-shell)
  has WebKitWebDriver || packages+=(webkit2gtk-driver)
  has xvfb-run || packages+=(xvfb)
  has xauth || packages+=(xauth)
  has firefox-esr || packages+=(firefox-esr)
  has node || packages+=(nodejs)
  has npm || packages+=(npm)
  python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3-venv)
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
  # The peers' libraries are for checking the benchmark's types.
  for folder in tests/browser bench/peers; do
    npm --prefix "$folder" ci --no-audit --no-fund --loglevel=error
  done
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo --non-interactive "$@"; fi
}

install_packages() {
  if has apt-get && as_root true 2>/dev/null; then
    echo "Installing $*"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
  else
    echo "The tests need: $*. On Debian: sudo apt-get install $*" >&2
    return 1
  fi
}

# Puts the programs of these Debian packages on the PATH. To install them would start services.
unpack_missing() {
  local cache=${XDG_CACHE_HOME:-$HOME/.cache}/parlor-tests package scratch
  for package in "$@"; do
    PATH=$PATH:$cache/$package/usr/bin:$cache/$package/usr/sbin
    if has "$package"; then continue; fi
    has apt-get || { echo "The tests need $package on the PATH." >&2; return 1; }
    echo "Unpacking $package into $cache"
    mkdir -p "$cache"
    scratch=$(mktemp -d "$cache/unpacking.XXXXXX")
    if ! (cd "$scratch" && apt-get download -qq "$package" 2>/dev/null); then
      as_root apt-get update -qq
      (cd "$scratch" && apt-get download -qq "$package")
    fi
    dpkg-deb --extract "$scratch"/*.deb "$scratch/files"
    mv -T "$scratch/files" "$cache/$package"
    rm -r "$scratch"
  done
}

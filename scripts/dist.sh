#!/usr/bin/env bash
# Builds the release archives and their checksums in dist/.
#
#   scripts/dist.sh [OS/ARCH...]      the default is Linux, macOS and Windows on amd64 and arm64
#
# VERSION overrides what git describe says. It needs tar, zip, and sha256sum or shasum.
set -euo pipefail
cd "$(dirname "$0")/.."

(($#)) || set -- {linux,darwin,windows}/{amd64,arm64}
version=${VERSION:-$(git describe --tags --always --dirty)}
export CGO_ENABLED=0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{dist,common/{completions,man}}

# What every archive holds besides the program.
go build -trimpath -o "$work/evmap" ./cmd/evmap
"$work/evmap" completion bash >"$work/common/completions/evmap.bash"
"$work/evmap" completion zsh >"$work/common/completions/_evmap"
"$work/evmap" completion fish >"$work/common/completions/evmap.fish"
"$work/evmap" completion powershell >"$work/common/completions/evmap.ps1"
cp -R README.md CHANGELOG.md docs "$work/common"
mv "$work/common/docs/evmap.1" "$work/common/man"

for target in "$@"; do
  os=${target%/*} arch=${target#*/}
  name=evmap-$version-$os-$arch
  cp -R "$work/common" "$work/$name"
  # Given a folder, go build adds .exe where it is needed.
  GOOS=$os GOARCH=$arch go build -trimpath -o "$work/$name/" \
    -ldflags "-s -w -X github.com/evmap/evmap/pkg/cli.version=$version" ./cmd/evmap
  if [[ $os == windows ]]; then
    (cd "$work" && zip -qrX "dist/$name.zip" "$name")
  else
    COPYFILE_DISABLE=1 tar -C "$work" --owner=0 --group=0 --numeric-owner -czf "$work/dist/$name.tar.gz" "$name"
  fi
done

checksum=(sha256sum)
command -v sha256sum >/dev/null || checksum=(shasum -a 256)
(cd "$work/dist" && "${checksum[@]}" evmap-* >SHA256SUMS)

rm -rf dist
mv "$work/dist" dist
ls dist

#!/bin/sh
# run.sh TARGET...: builds for other processors, and holds each build to the oracle under qemu.
# zlib is linked from the target's Debian package, which is unpacked under $BUILD, not installed.
set -eu
for target in "$@"; do
    case $target in
    aarch64) architecture=arm64 emulator=aarch64 ;;
    i686) architecture=i386 emulator=i386 ;;
    *) architecture=$target emulator=$target ;;
    esac
    root=$BUILD/cross/$target/root
    if [ ! -d "$root/usr" ]; then
        mkdir -p "$root/lists/partial"
        fetch="apt-get -qq -o APT::Architecture=$architecture -o APT::Architectures=$architecture
            -o Dir::State::Lists=$root/lists -o Dir::State::Status=/dev/null -o Dir::Cache=$root
            -o APT::Sandbox::User=$(id -un) -o Acquire::Languages=none"
        (cd "$root" && $fetch update && $fetch download zlib1g-dev && dpkg-deb -x zlib1g-dev_*.deb .)
        rm -rf "$root/lists" "$root"/*.bin "$root"/usr/lib/*/libz.so
    fi
    echo "== $target"
    EMULATOR="qemu-$emulator -L /usr/$target-linux-gnu -E LD_LIBRARY_PATH=/usr/$target-linux-gnu/lib" \
        SEEDS=150 "$MAKE" -s check-emulated \
        BUILD="$BUILD/cross/$target" CC="$target-linux-gnu-gcc" AR="$target-linux-gnu-ar" \
        CFLAGS="-O2 -Werror" CPPFLAGS="-I$root/usr/include" LDFLAGS="-L$(echo "$root"/usr/lib/*-linux-gnu)"
done

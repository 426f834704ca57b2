# 64-bit ARM: Raspberry Pi 3 and later.
TRIPLE := aarch64-unknown-linux-musl
GNU_TRIPLE := aarch64-unknown-linux-gnu
DEB_ARCH := arm64
QEMU := aarch64
QEMU_CPU := cortex-a53

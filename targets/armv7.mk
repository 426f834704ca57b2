# 32-bit ARM with hard float: Raspberry Pi 2, BeagleBone, i.MX6.
TRIPLE := armv7-unknown-linux-musleabihf
GNU_TRIPLE := armv7-unknown-linux-gnueabihf
DEB_ARCH := armhf
QEMU := arm
QEMU_CPU := cortex-a7
SIZE_BUDGET := 4500000
# Thumb-2 code is a quarter smaller.
TARGET_RUSTFLAGS := -C target-feature=+thumb-mode

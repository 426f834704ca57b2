# Raspberry Pi Zero and 1.
TRIPLE := arm-unknown-linux-musleabihf
GNU_TRIPLE :=
DEB_ARCH := armhf
QEMU := arm
QEMU_CPU := arm1176

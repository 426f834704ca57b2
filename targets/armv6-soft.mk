# ARMv6 boards without an FPU.
TRIPLE := arm-unknown-linux-musleabi
GNU_TRIPLE :=
DEB_ARCH := armel
QEMU := arm
QEMU_CPU := arm1176,vfp=off

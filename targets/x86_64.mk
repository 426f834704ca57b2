# PCs and servers.
TRIPLE := x86_64-unknown-linux-musl
GNU_TRIPLE := x86_64-unknown-linux-gnu
DEB_ARCH := amd64
QEMU := x86_64
QEMU_CPU := qemu64
SIZE_BUDGET := 5550000

# 64-bit RISC-V (RV64GC).
TRIPLE := riscv64gc-unknown-linux-musl
GNU_TRIPLE :=
DEB_ARCH := riscv64
QEMU := riscv64
QEMU_CPU := sifive-u54

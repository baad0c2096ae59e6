"""Virtual machines for symtest. The Python API is in `symtest_qemu.harness`."""

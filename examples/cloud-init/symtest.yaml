# Build the image once: examples/cloud-init/build-image
defaults: {strict: true, hermetic: true}
fixtures:
  debian:
    type: qemu
    kernel: ${root}/guest/kernel
    initrd: ${root}/guest/initrd
    append: root=/dev/vda rw
    image: ${root}/guest/disk.qcow2
    cloud_init: ${root}/user-data
    memory: 512M
    boot_timeout: 5m

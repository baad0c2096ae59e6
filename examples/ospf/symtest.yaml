# Build the guest once: symtest vm build-guest examples/ospf/guest --package bird2
#
#   192.0.2.0/24 -- r1 ----- direct ----- r3 -- 198.51.100.0/24
#                     \                  /
#                      west --- r2 --- east
defaults: {strict: true, hermetic: true}
txtar:
  vars: {patience: 60s}
fixtures:
  r1:
    type: qemu
    guest: ${root}/guest
    ports: 3
    prepare:
      - echo 1 >/proc/sys/net/ipv4/ip_forward; mkdir /run/bird
      - ip address add 192.0.2.254/24 dev eth0
      - ip address add 10.0.12.1/24 dev eth1
      - ip address add 10.0.13.1/24 dev eth2
  r2:
    type: qemu
    guest: ${root}/guest
    ports: 3
    prepare:
      - echo 1 >/proc/sys/net/ipv4/ip_forward; mkdir /run/bird
      - ip address add 10.0.12.2/24 dev eth1
      - ip address add 10.0.23.2/24 dev eth2
  r3:
    type: qemu
    guest: ${root}/guest
    ports: 3
    neighbors: {0: [198.51.100.9]}
    prepare:
      - echo 1 >/proc/sys/net/ipv4/ip_forward; mkdir /run/bird
      - ip address add 198.51.100.1/24 dev eth0
      - ip address add 10.0.23.3/24 dev eth1
      - ip address add 10.0.13.3/24 dev eth2
  west: {type: link, ends: ["r1:1", "r2:1"]}
  east: {type: link, ends: ["r2:2", "r3:1"]}
  direct: {type: link, ends: ["r1:2", "r3:2"]}

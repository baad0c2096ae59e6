# Build the guest once: symtest vm build-guest examples/router/guest
defaults: {strict: true, hermetic: true}
fixtures:
  router:
    type: qemu
    guest: ${root}/guest
    ports: 2
    prepare:
      - echo 1 >/proc/sys/net/ipv4/ip_forward
      - ip address add 192.0.2.254/24 dev eth0
      - ip address add 198.51.100.1/24 dev eth1
      # With neighbours known, the router has no need of ARP.
      - arp -s 192.0.2.1 02:00:00:00:00:10
      - arp -s 198.51.100.2 02:00:00:00:00:20
      - ip route add blackhole 203.0.113.0/24
    ready: ip link show eth1

# Build the guest once: symtest vm build-guest examples/dhcp/guest --package dnsmasq-base
defaults: {strict: true, hermetic: true}
fixtures:
  server:
    type: qemu
    guest: ${root}/guest
    ports: 1
    shares: {suite: "${root}"}
    prepare: [ip address add 192.0.2.1/24 dev eth0]
    # Each test reads the configuration anew, so a change needs no new template.
    after_start: [dnsmasq --conf-file=/mnt/suite/dnsmasq.conf]
  client: {type: qemu, guest: "${root}/guest", ports: 1}
  lan: {type: link, ends: ["server:0", "client:0"]}

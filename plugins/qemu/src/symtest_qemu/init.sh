#!/bin/busybox sh
# The first process of a guest from `symtest vm build-guest`.
if [ "$1" = serve ]; then
  name=$(grep -lx symtest /sys/class/virtio-ports/*/name 2>/dev/null) || exit
  exec sh <>"/dev/$(basename "${name%/name}")" >&0 2>&0
fi

/bin/busybox --install -s /bin
export PATH=/bin HOME=/root
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev

# IPv6 would announce itself on every port.
[ -d /proc/sys/net/ipv6 ] && echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6
for module in /lib/modules/*.ko; do
  [ -f "$module" ] && insmod "$module"
done

ip link set lo up
for card in /sys/class/net/eth*; do
  [ -d "$card" ] || continue
  ip link set "${card##*/}" up
  read -r mac <"$card/address"
  if [ "$mac" = 52:54:00:12:34:56 ]; then
    ip address add 10.0.2.15/24 dev "${card##*/}"
    ip route add default via 10.0.2.2
    echo nameserver 10.0.2.3 >/etc/resolv.conf
  fi
done

# Shells that init starts keep their signals, unlike those of a script's background jobs.
exec init

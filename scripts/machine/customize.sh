# Makes a new Debian in the folder $1 into the machine of `npm run test:machine`. $2 is the public key for ssh.
set -eu
root=$1

# The password guards nothing: ssh takes only the key. It is there for sudo to ask.
chroot "$root" useradd --create-home --uid 4242 --shell /bin/bash --groups sudo user
echo user:goose | chroot "$root" chpasswd

install -m 644 "$2" "$root/etc/ssh/trial.pub"
printf 'AuthorizedKeysFile /etc/ssh/trial.pub\nPasswordAuthentication no\n' > "$root/etc/ssh/sshd_config.d/trial.conf"

# The address to which QEMU forwards.
printf '[Match]\nName=en*\n[Network]\nAddress=10.0.2.15/24\n' > "$root/etc/systemd/network/trial.network"
echo machine > "$root/etc/hostname"
echo '127.0.0.1 localhost machine' > "$root/etc/hosts"
chroot "$root" systemctl --quiet enable systemd-networkd

# Chores that would only slow an emulated processor.
chroot "$root" systemctl --quiet mask systemd-networkd-wait-online.service ldconfig.service getty@.service \
  serial-getty@.service apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer fstrim.timer

# As on Ubuntu.
echo 'kernel.yama.ptrace_scope = 1' > "$root/etc/sysctl.d/10-ptrace.conf"

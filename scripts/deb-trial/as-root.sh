# Runs inside the throw-away system of `npm run test:deb`.
set -eu
[ -f /trial/honk.deb ]
export DEBIAN_FRONTEND=noninteractive

apt_get() {
  apt-get -qq -y --no-install-recommends "$@" > /trial/apt.log 2>&1 || { cat /trial/apt.log; exit 1; }
}

# With no network but loopback.
as_user() {
  unshare --net sh -c 'ip link set lo up && exec setpriv --reuid=user --regid=user --init-groups --reset-env "$@"' sh "$@"
}

# Nothing that is installed may start a service.
printf '#!/bin/sh\nexit 101\n' > /usr/sbin/policy-rc.d
chmod +x /usr/sbin/policy-rc.d
useradd --create-home user
apt_get update

echo '── With its dependencies alone'
apt_get install /trial/honk.deb
[ -z "$(dpkg --verify honk)" ]
[ "$(stat -c '%U %a' /opt/Honk/chrome-sandbox)" = 'root 4755' ]
if ldd /opt/Honk/honk-app $(find /opt/Honk -name '*.node' -path "*linux-$(dpkg --print-architecture | sed s/amd64/x64/)*") | grep 'not found'; then exit 1; fi
if command -v node; then exit 1; fi
apt_get install iproute2
as_user honk doctor --self-test

echo '── With what it recommends, on a desktop'
apt_get install $(dpkg-query -W -f '${Recommends}' honk | tr -d ,)
apt_get install xvfb xauth dbus openbox trayer dunst xdotool x11-utils x11-apps netpbm procps fonts-inter desktop-file-utils
desktop-file-validate /usr/share/applications/honk.desktop
as_user xvfb-run -a -s '-screen 0 1280x900x24' dbus-run-session sh /trial/on-desktop.sh

echo '── Removal'
apt_get remove honk
left=$(find / -xdev -iname '*honk*' -not -path '/home/*' -not -path '/trial/*')
[ -z "$left" ] || { echo "Left behind: $left"; exit 1; }
echo 'Nothing is left outside the home folder.'

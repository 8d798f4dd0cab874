# Runs as the ordinary user of `npm run test:deb`, on a virtual desktop.
set -eu
cd
ENTRY=/usr/share/applications/honk.desktop
export NO_AT_BRIDGE=1
# Electron would die of this one.
export NODE_OPTIONS=--openssl-legacy-provider

eventually() {
  timeout 60 sh -c "until { $1; } > /dev/null 2>&1; do sleep 0.2; done" || { echo "Never true: $1"; exit 1; }
}

openbox 2> /dev/null &
dunst 2> /dev/null &
trayer --edge top --widthtype request 2> /dev/null &
eventually 'dunstctl count'

# As the desktop would, and with Chromium's sandbox on. A chroot forbids user namespaces, so that takes the setuid helper.
$(sed -n 's/^Exec=//p' $ENTRY) > app.log 2>&1 &
app=$!
eventually 'xdotool search --onlyvisible --name "^Honk$"'
window=$(xdotool search --onlyvisible --name '^Honk$')
xprop -id "$window" WM_CLASS | grep "\"$(sed -n 's/^StartupWMClass=//p' $ENTRY)\""
pgrep -f '^/opt/Honk/chrome-sandbox' > /dev/null
eventually 'honk doctor | grep "the app is watching"'
honk watchdog pty show

honk doctor --self-test > report.txt || { cat report.txt; exit 1; }
cat report.txt
if grep ': skipped' report.txt | grep -v -e 'only on macOS' -e Yama; then exit 1; fi
xwd -root -silent | xwdtopnm 2> /dev/null | pnmtopng > screen.png

if grep NODE_OPTION app.log; then exit 1; fi
kill $app
wait $app

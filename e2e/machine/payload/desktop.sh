# A desktop session on the display $1, with one app, whose PID it prints. Then it prints each notification.
# It lasts until its input ends.
set -eu
# A stopped app would not heed the signal to end.
trap 'kill -CONT 0; kill 0' EXIT
export DISPLAY=$1

# As with a display manager, each login has a new cookie in a new place.
export XAUTHORITY="$XDG_RUNTIME_DIR/cookie of $DISPLAY"
touch "$XAUTHORITY"
xauth add "$DISPLAY" . "$(mcookie)"
Xvfb "$DISPLAY" -auth "$XAUTHORITY" -nolisten tcp -noreset &
until xprop -root > /dev/null 2>&1; do sleep 0.5; done

openbox >&2 &
until xprop -root _NET_CLIENT_LIST | grep -q WINDOW; do sleep 0.5; done
NO_AT_BRIDGE=1 python3 /opt/trial/editor.py &
app=$!
until xprop -root _NET_CLIENT_LIST | grep -q 0x; do sleep 0.5; done

stdbuf -oL dunst -print &
until busctl --user status org.freedesktop.Notifications > /dev/null 2>&1; do sleep 0.5; done
# What GNOME, KDE and Debian's Xsession do.
dbus-update-activation-environment --systemd DISPLAY XAUTHORITY
echo $app
cat

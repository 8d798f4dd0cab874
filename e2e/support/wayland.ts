import { mkdirSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';

/** Gives the scene a Wayland desktop with no X server: headless sway, with a bar that has a tray, and a session bus. */
export async function startWayland(scene) {
  const runtime = `${scene.home}/run`;
  mkdirSync(runtime, { mode: 0o700 });
  const address = `--address=unix:path=${runtime}/bus`;
  const bus = scene.spawn('dbus-daemon', ['--session', '--nofork', '--print-address', address]);
  Object.assign(scene.env, {
    XDG_RUNTIME_DIR: runtime,
    XDG_SESSION_TYPE: 'wayland',
    DBUS_SESSION_BUS_ADDRESS: await bus.nextLine(),
    NO_AT_BRIDGE: '1',
    GTK_USE_PORTAL: '0',
  });

  const config = [
    'xwayland disable',
    'output HEADLESS-1 resolution 1280x900',
    'bar {\nposition top\n}',
    'exec echo $WAYLAND_DISPLAY $SWAYSOCK',
  ];
  writeFileSync(`${runtime}/config`, `${config.join('\n')}\n`);
  const headless = { WLR_BACKENDS: 'headless', WLR_RENDERER: 'pixman', WLR_LIBINPUT_NO_DEVICES: '1' };
  const sway = scene.spawn('sway', ['--config', `${runtime}/config`], headless);
  sway.stderr.resume();
  const [display, socket] = (await sway.nextLine()).split(' ');
  Object.assign(scene.env, { WAYLAND_DISPLAY: display, SWAYSOCK: socket });

  // Nothing has the focus until there is a keyboard. This one stays for ten minutes.
  scene.spawn('wtype', ['-k', 'Shift_L', '-s', '600000']);
  mkdirSync('test-results/screens', { recursive: true });

  const run = execa({ env: scene.env, extendEnv: false });
  const windowsIn = (node) =>
    node.pid ? [node] : [...node.nodes, ...node.floating_nodes].flatMap(windowsIn);
  const onBus = (...words) => run`busctl --user --json=short ${words}`;
  const WATCHER = 'org.kde.StatusNotifierWatcher';
  async function trayIcons() {
    const { stdout } = await onBus(
      'get-property',
      WATCHER,
      '/StatusNotifierWatcher',
      WATCHER,
      'RegisteredStatusNotifierItems',
    );
    return JSON.parse(stdout).data;
  }
  return {
    run,
    trayIcons,
    /** As the compositor has them. */
    windows: async () => windowsIn(JSON.parse((await run`swaymsg -t get_tree`).stdout)),
    /** What a bar sends for a click on the icon. */
    async clickIcon() {
      const [icon] = await trayIcons();
      const [, name, path] = /^([^/]+)(.*)$/.exec(icon);
      await onBus(
        'call',
        name,
        path || '/StatusNotifierItem',
        'org.kde.StatusNotifierItem',
        'Activate',
        'ii',
        '1270',
        '10',
      );
    },
    screenshot: (name) => run`grim test-results/screens/${name}.png`,
  };
}

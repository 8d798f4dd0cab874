import { randomInt } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { until } from './until.ts';

/** Xvfb's own choice is the lowest that is free, which a test in another sandbox may be about to reopen. */
const unusedDisplay = () => `:${randomInt(1000, 50_000)}`;

export async function startDisplay(scene, display = unusedDisplay()) {
  const server = scene.spawn('Xvfb', [
    display,
    '-displayfd',
    '1',
    '-screen',
    '0',
    '1280x900x24',
    '-nolisten',
    'tcp',
    '-noreset',
  ]);
  if ((await server.nextLine()) === undefined) throw new Error(`Xvfb could not open ${display}.`);
  const stop = () => {
    server.kill(); // Politely, so that it removes its socket.
    return server.exited;
  };
  scene.onClose(stop);
  return { display, stop };
}

/** Gives the scene a virtual desktop: an X server, a session bus, a window manager and a notification daemon. */
export async function startDesktop(scene) {
  const { display, stop } = await startDisplay(scene);
  const bus = scene.spawn('dbus-daemon', [
    '--session',
    '--nofork',
    '--print-address',
    `--address=unix:path=${scene.home}/bus`,
  ]);
  Object.assign(scene.env, {
    DISPLAY: display,
    DBUS_SESSION_BUS_ADDRESS: await bus.nextLine(),
    NO_AT_BRIDGE: '1',
    GTK_USE_PORTAL: '0',
  });
  const run = execa({ env: scene.env, extendEnv: false, reject: false });

  await scene.spawn('openbox', ['--startup', 'echo ready']).nextLine();
  let printed = '';
  // Nothing times out, so a notification that disappears was withdrawn.
  writeFileSync(`${scene.home}/dunstrc`, '[urgency_normal]\ntimeout = 0\n');
  const hasOwner = ['org.freedesktop.DBus.NameHasOwner', 'string:org.freedesktop.Notifications'];
  const isServed = async () =>
    (await run`dbus-send --print-reply --dest=org.freedesktop.DBus / ${hasOwner}`).stdout.includes('true');
  let dunst;
  const startNotifications = async () => {
    dunst = scene.spawn('dunst', ['-print', '-conf', `${scene.home}/dunstrc`]);
    dunst.stdout.on('data', (chunk) => {
      printed += chunk;
    });
    await until(isServed);
  };
  await startNotifications();

  return {
    run,
    stopDisplay: stop,
    startNotifications,
    /** The bus has no display of its own, so a daemon that it starts on demand exits at once. */
    async stopNotifications() {
      dunst.kill();
      await until(async () => !(await isServed()));
    },
    /** Everything that the daemon has received so far. */
    notifications: () =>
      [...printed.matchAll(/summary: '(.*)'\n\s*body: '(.*)'/g)].map(([, title, body]) => ({ title, body })),
    /** A real GTK app under this name, once it has a window that answers. */
    async openApp(name) {
      const app = scene.spawn('bash', ['-c', `exec -a ${name} zenity --info --text=${name}`]);
      await until(async () =>
        (await scene.honk(['watchdog', 'hung', '--list', '--pid', `${app.pid}`])).stdout.includes(
          'responding',
        ),
      );
      return app;
    },
    displayedCount: async () => Number((await run`dunstctl count displayed`).stdout),
    clickNotification: () => run`dunstctl action`,
  };
}

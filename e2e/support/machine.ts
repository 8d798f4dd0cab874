import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import { test as base } from './test.ts';
import { until } from './until.ts';

/** A login costs the emulated machine about a second. */
const BETWEEN_LOGINS_MS = 2000;

function sshArguments(user, ...flags) {
  const config = process.env.HONK_TEST_MACHINE;
  if (!config) throw new Error('These tests need their own machine. Run: npm run test:machine');
  return ['-F', config, ...flags, `${user}@machine`];
}

/** Runs a line of shell in a login of its own, and gives what it printed. */
async function run(user, line, ...flags) {
  const { stdout } = await execa('ssh', [...sshArguments(user, ...flags), line], { stdin: 'ignore' });
  return stdout;
}

export const asRoot = (line) => run('root', line);
export const asUser = (line) => run('user', line);
export const countPtys = async () => Number(await asRoot('cat /proc/sys/kernel/pty/nr'));

/** Waits until a line of shell succeeds as root. It logs in again for as long as the machine is down. */
export async function eventually(line) {
  const loop = `until ${line}; do sleep 1; done`;
  const attempt = () =>
    run('root', loop, '-o', 'ConnectTimeout=20').then(
      () => true,
      () => delay(BETWEEN_LOGINS_MS),
    );
  await until(attempt);
}

export const awaitBoot = () => eventually('test ! -e /run/nologin && test ! -e /run/rebooting');

export async function reboot() {
  // After a pause, so that this login can end first.
  await asRoot(
    'touch /run/rebooting && systemd-run --quiet --on-active=1 --timer-property=AccuracySec=1 systemctl reboot',
  );
  await awaitBoot();
}

/** The scene's `honk` is the machine's, run by its ordinary user. */
export const test = base.extend({
  async scene({ scene }, provide) {
    scene.cli = ['ssh', ...sshArguments('user'), 'honk'];
    await provide(scene);
  },
});

/** Starts a line of shell that goes on until its input ends, which is with the test at the latest. */
export function start(scene, line, { user = 'user', flags = [] } = {}) {
  const login = scene.spawn('ssh', [...sshArguments(user, ...flags), line]);
  let printed = '';
  for (const stream of [login.stdout, login.stderr]) {
    stream.on('data', (chunk) => {
      printed += chunk;
    });
  }
  login.stdin.on('error', () => {}); // It has ended already.
  const end = () => {
    login.stdin.end();
    return login.exited;
  };
  scene.onClose(end);
  return Object.assign(login, { end, printed: () => printed });
}

/** See fixtures/leakers/leaker.py. */
export async function startLeaker(scene, { prefix = '', user = 'user' } = {}) {
  const line = `ulimit -n 20000; echo $$; exec ${prefix} python3 /opt/trial/gemini`;
  const login = start(scene, line, { user });
  const answers = createInterface(login.stderr)[Symbol.asyncIterator]();
  async function ask(...command) {
    login.stdin.write(`${JSON.stringify(command)}\n`);
    const { value } = await answers.next();
    if (!value?.startsWith('= ')) throw new Error(`The leaker failed: ${login.printed()}`);
    return JSON.parse(value.slice(2));
  }
  return { pid: Number(await login.nextLine()), ask };
}

/** See machine/payload/desktop.sh. */
export async function logInAtDesktop(scene, display) {
  const session = start(scene, `exec sh /opt/trial/desktop.sh ${display}`);
  const appPid = Number(await session.nextLine());
  if (!appPid) throw new Error(`The desktop did not start: ${session.printed()}`);
  const titles = () => [...session.printed().matchAll(/summary: '(.*)'/g)].map(([, title]) => title);
  return { appPid, titles, logOut: session.end };
}

/** Has polkit say yes without a password, until the test ends. */
export async function skipPasswordPrompts(scene) {
  const rule = '/etc/polkit-1/rules.d/no-password.rules';
  // It would notice the change by itself, but does not say when.
  await asRoot(`cp /opt/trial/no-password.rules ${rule} && systemctl restart polkit`);
  scene.onClose(() => asRoot(`rm ${rule} && systemctl restart polkit`));
}

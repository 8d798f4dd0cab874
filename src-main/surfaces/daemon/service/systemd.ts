import path from 'node:path';
import { platformFolders } from '../../../system/paths.ts';
import { query, RESTART_AFTER_SECS, runOrThrow, STOP_LIMIT_SECS, type ServiceManager } from './manager.ts';

const UNIT = 'honk.service';
const HEADER = '# Written by `honk watchdog pty daemon --install`, which replaces it.';
/** systemd refuses these in the path of the program, or reads them otherwise there than in an argument. */
const UNFIT_FOR_PROGRAM = /["'\\$]/;

export function systemd(): ServiceManager {
  const file = path.join(platformFolders('systemd').config, 'user', UNIT);
  const systemctl = (...args: string[]): Promise<void> => runOrThrow('systemctl', '--user', ...args);
  return {
    name: 'systemd',
    file,
    errorLog: `\`journalctl --user --unit ${UNIT}\``,

    render: ({ command, environment }) =>
      [
        HEADER,
        '[Unit]',
        'Description=Honk, the pseudo-terminal watchdog',
        '# It never gives up on a daemon that fails.',
        'StartLimitIntervalSec=0',
        '',
        '[Service]',
        execStart(command),
        ...Object.entries(environment).map(([name, value]) => assignment(name, value)),
        'Restart=on-failure',
        `RestartSec=${RESTART_AFTER_SECS}`,
        '# Only the daemon is signalled. A debugger that was killed in mid-release would harm its process.',
        'KillMode=process',
        'SendSIGKILL=no',
        `TimeoutStopSec=${STOP_LIMIT_SECS}`,
        '',
        '[Install]',
        'WantedBy=default.target',
        '',
      ].join('\n'),

    read(text) {
      if (!text.startsWith(HEADER)) return null;
      const lines = text.split('\n');
      return {
        sets: (name, value) => lines.includes(assignment(name, value)),
        beginsWith: (words) => lines.some((line) => line.startsWith(execStart(words))),
      };
    },

    async obstacle() {
      const { failure } = await query('systemctl', '--user', 'show', '--property=Version');
      return (
        failure &&
        `There is no systemd user manager to reach, as in most containers and after su (${failure})`
      );
    },
    async enable() {
      // By its path, since the manager may not have this shell's XDG_CONFIG_HOME. It then makes a link to it.
      await systemctl('enable', file);
      await systemctl('daemon-reload');
    },
    disable: () => unlessUnknown('disable'),
    reload: () => systemctl('daemon-reload'),
    start: () => systemctl('start', UNIT),
    stop: () => unlessUnknown('stop'),

    async pid() {
      const { output } = await query('systemctl', '--user', 'show', '--property=MainPID', '--value', UNIT);
      return Number(output) || null;
    },
    async lingers() {
      const user = String(process.getuid?.());
      const { output, failure } = await query('loginctl', 'show-user', user, '--property=Linger', '--value');
      return failure ? null : output === 'yes';
    },
  };
}

/** A unit that the manager has never loaded is as stopped and as disabled as it can be. */
async function unlessUnknown(verb: string): Promise<void> {
  const { failure } = await query('systemctl', '--user', verb, UNIT);
  if (failure && !/not loaded|does not exist/.test(failure)) throw new Error(failure);
}

function execStart(command: string[]): string {
  const isFit = !UNFIT_FOR_PROGRAM.test(command[0] ?? '');
  const words = isFit ? command : ['/bin/sh', '-c', 'exec "$@"', 'honk', ...command];
  // A dollar begins a variable here, though not in `Environment=`.
  return `ExecStart=${words.map((word) => quoted(word).replaceAll('$', () => '$$')).join(' ')}`;
}

function assignment(name: string, value: string): string {
  return `Environment=${quoted(`${name}=${value}`)}`;
}

/** A percent sign would begin a specifier. */
function quoted(word: string): string {
  if (/^[\w./:=-]+$/.test(word)) return word;
  return `"${word.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`;
}

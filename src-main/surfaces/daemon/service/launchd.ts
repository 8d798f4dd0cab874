import { homedir } from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { build, parse } from 'plist';
import * as z from 'zod';
import { SECOND_MS } from '../../../contract/units.ts';
import { ifPossible } from '../../../system/log.ts';
import { query, RESTART_AFTER_SECS, runOrThrow, STOP_LIMIT_SECS, type ServiceManager } from './manager.ts';

const LABEL = 'app.honk.daemon';
/** Each look starts a program. */
const POLL_MS = 200;

const jobSchema = z.object({
  ProgramArguments: z.array(z.string()),
  EnvironmentVariables: z.looseObject({ HONK_STATE_DIR: z.string() }),
});

export function launchd(): ServiceManager {
  const file = path.join(homedir(), 'Library', 'LaunchAgents', `${LABEL}.plist`);
  // Not in the state folder, or deleting that would keep the job from starting.
  const errorLog = path.join(homedir(), 'Library', 'Logs', 'honk-service.log');
  const domain = `gui/${process.getuid?.()}`;
  const target = `${domain}/${LABEL}`;
  const isLoaded = async (): Promise<boolean> => (await query('launchctl', 'print', target)).failure === null;

  async function stop(): Promise<void> {
    if (!(await isLoaded())) return;
    // It may return, and even report a failure, while the job is still winding up.
    const { failure } = await query('launchctl', 'bootout', target);
    const isUnderWay = failure === null || failure.includes('in progress');
    const deadline = performance.now() + (isUnderWay ? STOP_LIMIT_SECS * SECOND_MS : 0);
    while (await isLoaded()) {
      if (performance.now() > deadline) throw new Error(failure ?? `launchd has not unloaded ${target}`);
      await delay(POLL_MS);
    }
  }

  return {
    name: 'launchd',
    file,
    errorLog,

    render: ({ command, environment }) =>
      `${build({
        Label: LABEL,
        ProgramArguments: command,
        EnvironmentVariables: environment,
        RunAtLoad: true,
        // A daemon that was asked to stop exits with 0, and stays stopped.
        KeepAlive: { SuccessfulExit: false },
        ThrottleInterval: RESTART_AFTER_SECS,
        // Only the daemon is signalled. A debugger that was killed in mid-release would harm its process.
        AbandonProcessGroup: true,
        ExitTimeOut: STOP_LIMIT_SECS,
        StandardErrorPath: errorLog,
      })}\n`,

    read(text) {
      const { data: job } = jobSchema.safeParse(ifPossible(`read ${file}`, () => parse(text)));
      if (!job) return null;
      return {
        sets: (name, value) => job.EnvironmentVariables[name] === value,
        beginsWith: (words) => words.every((word, index) => job.ProgramArguments[index] === word),
      };
    },

    async obstacle() {
      const { failure } = await query('launchctl', 'print', domain);
      return (
        failure && `launchd runs agents only for a user who is logged in at the Mac’s desktop (${failure})`
      );
    },
    // At login launchd loads every file of that folder, unless someone has disabled its label.
    enable: () => runOrThrow('launchctl', 'enable', target),
    disable: async () => {},
    reload: async () => {},
    async start() {
      // A job that has exited is still loaded, perhaps from an older file.
      await stop();
      await runOrThrow('launchctl', 'bootstrap', domain, file);
    },
    stop,

    async pid() {
      const { output } = await query('launchctl', 'print', target);
      return Number(/^\s*pid = (\d+)$/m.exec(output)?.[1]) || null;
    },
    lingers: async () => null,
  };
}

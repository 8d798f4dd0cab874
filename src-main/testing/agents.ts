import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { onTestFinished, vi } from 'vitest';
import { END_LEFTOVERS } from '../contract/leftovers/requests.ts';
import { makePlan } from '../core/remedies/plan.ts';
import { TERMINALS } from '../features/handovers.ts';
import { endLeftovers } from '../features/leftovers/ending/remedy.ts';
import { bearWitness } from '../features/leftovers/origins/witness.ts';
import { report } from '../features/leftovers/report.ts';
import { survey } from '../features/leftovers/survey.ts';
import { Machine } from './machine.ts';

export const DESERTED = { stdin: 'deserted', stdout: 'deserted' };

/** What each agent sets on a tool server, and on a command. */
export function marksOf(agent, isCommand) {
  const { pid, argv } = agent;
  const [server, command] = {
    claude: [
      { CLAUDE_CODE_SESSION_ID: `session-${pid}`, CLAUDE_CODE_MESSAGING_SOCKET: `/tmp/${pid}.sock` },
      { CLAUDE_PID: String(pid) },
    ],
    gemini: [{ GEMINI_CLI: '1' }, { GEMINI_CLI_IN_SHELL: '1' }],
    codex: [{}, { CODEX_THREAD_ID: `thread-${pid}` }],
  }[argv[0]] ?? [{}, {}];
  return { ...agent.marks, ...server, ...(isCommand && command) };
}

/** A state folder for the current test, which is also a place for its projects. */
export function useStateFolder() {
  const home = realpathSync(mkdtempSync(`${tmpdir()}/honk-`));
  vi.stubEnv('HONK_STATE_DIR', `${home}/state`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true, force: true });
  });
  return home;
}

/** A machine by hand, on which agents start things and quit. */
export class AgentMachine extends Machine {
  #count = 0;

  /** Younger than all before it, and with a PID that none has had. */
  run(command, details = {}) {
    // The base class runs its first two before this one's fields exist.
    const order = #count in this ? ++this.#count : 0;
    return super.run(command, { pid: 2000 + order, ageSecs: 7200 - order, ...details });
  }

  child(parent, command, details = {}) {
    const { marks, folder, streams } = parent;
    return this.run(command, { parentPid: parent.pid, marks, folder, streams, ...details });
  }

  /** In the background, so that it is re-parented at once. */
  job(agent, command = 'vite', details = {}) {
    return this.run(command, { marks: marksOf(agent, true), folder: agent.folder, ...details });
  }

  server(agent, command = 'docs-mcp', details = {}) {
    const streams = { feeders: [agent.pid] };
    return this.child(agent, command, { marks: marksOf(agent, false), streams, ...details });
  }

  quit(subject) {
    this.processes = this.processes.filter((each) => each !== subject);
    for (const each of this.processes) {
      if (each.parentPid === subject.pid) each.parentPid = 1;
      if (each.streams?.feeders?.includes(subject.pid)) each.streams = DESERTED;
    }
  }

  survey(settings, policy) {
    return survey(this.scan(settings, policy), TERMINALS);
  }

  async watch() {
    const found = await this.survey();
    await bearWitness('seenByMonitor', found, found);
  }

  async report(settings, policy) {
    return report(await this.survey(settings, policy));
  }

  /** Each leftover as [pids, kind, action]. */
  async list(settings) {
    const { leftovers } = await this.report(settings);
    return leftovers.map(({ pids, kind, action }) => [pids, kind, action]);
  }

  async planToEnd(request, settings, closer = {}) {
    const view = {
      ...(await this.survey(settings)),
      memory: new Map(),
      cpuPercents: new Map(),
      debugged: new Set(),
      ...closer,
    };
    return makePlan(view, endLeftovers(TERMINALS), { remedy: END_LEFTOVERS, ...request });
  }
}

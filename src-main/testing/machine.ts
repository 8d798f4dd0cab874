import { settingsSchema } from '../contract/settings/settings.ts';
import { assess } from '../leaks/assessment.ts';
import { survey } from '../leaks/survey.ts';
import { describeUsage } from '../monitor/usage.ts';
import { end } from '../remedies/end.ts';
import { makePlan } from '../remedies/plan.ts';

export const SELF_PID = 9000;

/** Builds an observation by hand, for the pure code. */
export class Machine {
  processes = [];
  ptys = [];

  constructor() {
    this.run('/sbin/init', { pid: 1, parentPid: 0, uid: 0, descriptors: null });
    this.run('node /opt/honk.js', { pid: SELF_PID });
  }

  run(command, details = {}) {
    const argv = command.split(' ');
    const pid = details.pid ?? 2000 + this.processes.length;
    const added = {
      pid,
      parentPid: 1,
      uid: 501,
      startId: `start-${pid}`,
      ageSecs: 7200 - this.processes.length,
      state: 'sleeping',
      leadsSession: false,
      forkedWithoutExec: false,
      ignoresHangup: false,
      controllingPty: null,
      executable: argv[0],
      argv,
      folder: '/work',
      cpuPercent: 0,
      memoryMb: 0,
      descriptors: [],
      holdsDevTty: false,
      ...details,
    };
    this.processes.push(added);
    return added;
  }

  /** A quiet PTY, whose master `holder` has. */
  open(holder, details = {}) {
    const index = this.ptys.length;
    const pty = {
      id: `${index}`,
      path: `/dev/pts/${index}`,
      inOwnPool: true,
      master: 'open',
      silentSecs: 3600,
      ...details,
    };
    this.ptys.push(pty);
    if (holder) this.hold(holder, pty, 'master');
    return pty;
  }

  hold(holder, pty, end, fd = 10 + holder.descriptors.length) {
    holder.descriptors.push({ fd, pty: pty.id, end });
  }

  leak(holder, count) {
    return Array.from({ length: count }, () => this.open(holder));
  }

  /** Starts a session leader with the PTY as its terminal. */
  runOn(pty, command, details = {}) {
    const user = this.run(command, { leadsSession: true, controllingPty: pty.id, ...details });
    if (user.descriptors) for (const fd of [0, 1, 2, 255]) this.hold(user, pty, 'slave', fd);
    return user;
  }

  /** A new PTY of the owner's, with a child on it. */
  session(owner, command = 'bash -i', details = {}) {
    return this.runOn(this.open(owner, details), command, { parentPid: owner.pid });
  }

  /** A shell that inherited its own master and outlived its parent. */
  orphan(command = 'bash', details = {}) {
    const pty = this.open(null, details);
    const shell = this.runOn(pty, command);
    this.hold(shell, pty, 'master');
    return shell;
  }

  assess(settings = {}, policy = {}) {
    const pool = { used: this.ptys.length, max: 511 };
    const observation = { takenAt: Date.UTC(2026, 0, 1), processes: this.processes, ptys: this.ptys, pool };
    const defaults = { problem: null, self: { pid: SELF_PID, uid: 501 }, scope: null };
    return assess(
      survey(observation, { settings: settingsSchema.parse(settings), ...defaults, ...policy }, null),
    );
  }

  usage(settings, policy) {
    return describeUsage(this.assess(settings, policy));
  }

  plan(request = {}, settings = {}) {
    return makePlan(this.assess(settings), end, { mode: 'clean', ...request });
  }

  states() {
    return this.assess().ledger.ptys.map(({ state }) => state);
  }
}

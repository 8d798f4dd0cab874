import { settingsSchema } from '../contract/settings/settings.ts';
import { remedyOfKind } from '../core/feature.ts';
import { readProtectList } from '../core/processes/protect-list.ts';
import { makeScan } from '../core/processes/scan.ts';
import { makePlan } from '../core/remedies/plan.ts';
import { FEATURES } from '../features/features.ts';
import { firstLook } from '../features/terminals/assessment/assessment.ts';
import { describeUsage } from '../features/terminals/findings/usage.ts';

export const SELF_PID = 9000;
const NO_SIGNS = { openFiles: [], environment: {}, cpuTime: 1, hasTerminal: false, isBeingDebugged: false };
const NO_ACCESS = {
  obstacles: { debugger: 'gdb is not installed', inspector: 'it has no inspector' },
  debugger: null,
  watched: new Set(),
};

/** The `access` of a process that a debugger can enter, unless an obstacle says otherwise. */
export function reachable(obstacles = {}) {
  return {
    obstacles: { ...NO_ACCESS.obstacles, debugger: null, ...obstacles },
    debugger: { file: 'gdb', asksForPassword: false },
    watched: new Set(),
  };
}

/** Each detail comes from the process's field of that name, and null makes it unreadable. */
function detailsOf(processes) {
  const reader = (field, usual) => async (subjects) => {
    const readable = subjects.filter((each) => each.descriptors && each[field] !== null);
    return new Map(readable.map((each) => [each, { ...usual, ...each[field] }]));
  };
  return {
    marks: reader('marks', {}),
    sockets: reader('sockets', { ports: [], connections: [], usesDisplay: false }),
    streams: reader('streams', { stdin: 'other', stdout: 'other', feeders: [] }),
    memory: async (subjects) => new Map(subjects.map((each) => [each, each.memoryMb * 2 ** 20])),
    listeningPorts: async () => new Set(processes.flatMap((each) => each.sockets?.ports ?? [])),
  };
}

/**
 * Builds an observation by hand, for the pure code. A closer look finds no sign of use in a process,
 * unless its `evidence` or `cpuUse` says otherwise; null makes either unreadable. No route leads into
 * it unless its `access` says so.
 */
export class Machine {
  processes = [];
  ptys = [];
  panes = new Map();
  unseenPtys = 0;
  isMac = true;
  /** What a session host has recorded of its PTYs. */
  hosted = null;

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
      node: { path: `/dev/pts/${index}`, stamp: 1 },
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

  scan(given = {}, policy = {}) {
    const { processes, ptys, unseenPtys } = this;
    const pool = { used: ptys.length, max: 511 };
    const observation = { takenAt: Date.UTC(2026, 0, 1), processes, ptys, pool, unseenPtys };
    const settings = settingsSchema.parse(given);
    const defaults = {
      settings,
      problem: null,
      self: { pid: SELF_PID, uid: 501, home: '/home/me' },
      protectList: readProtectList(settings.safety.protect),
      keepList: readProtectList(settings.leftovers.keep),
      scope: null,
    };
    const readable = processes.filter((each) => each.descriptors && each.evidence !== null);
    const watched = readable.filter(({ cpuUse }) => cpuUse !== null);
    const examination = {
      evidence: new Map(readable.map((each) => [each, { ...NO_SIGNS, ...each.evidence }])),
      cpuUse: new Map(watched.map((each) => [each, each.cpuUse ?? 'still'])),
    };
    const closer = { examine: async () => examination, details: detailsOf(processes) };
    return { ...makeScan(observation, { ...defaults, ...policy }, closer), examination };
  }

  assess(settings, policy) {
    const { processes, ptys, panes } = this;
    const scan = this.scan(settings, policy);
    const leftBehind = new Map(ptys.filter(({ left }) => left).map(({ id, left }) => [id, left]));
    const readable = [...scan.examination.evidence.keys()];
    return {
      ...firstLook(scan, this.hosted, leftBehind),
      ...scan.examination,
      panes,
      tmuxServers: new Map(processes.filter(({ tmux }) => tmux).map((each) => [each, each.tmux])),
      promptingPanes: new Set(ptys.map(({ path }) => path)),
      access: new Map(readable.map((each) => [each, { ...NO_ACCESS, ...each.access }])),
      freshLeaks: new Set(ptys.filter(({ isFresh }) => isFresh).map(({ id }) => id)),
      canRestartApps: this.isMac,
    };
  }

  usage(settings, policy) {
    return describeUsage(this.assess(settings, policy));
  }

  plan(request = {}, settings = {}) {
    return makePlan(this.assess(settings), remedyOfKind(FEATURES, request.remedy ?? 'end'), {
      mode: 'clean',
      ...request,
    });
  }

  states() {
    return this.assess().ledger.ptys.map(({ state }) => state);
  }
}

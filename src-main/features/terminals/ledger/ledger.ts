import type { PtyState } from '../../../contract/terminals/usage.ts';
import { commandName, readInvocation } from '../../../core/processes/invocation.ts';
import { hidesPtys, STDERR, STDIN } from '../../../core/processes/observation.ts';
import type { ObservedProcess, ObservedPty } from '../../../core/processes/observation.ts';
import { ProcessTree } from '../../../core/processes/process-tree.ts';
import { REAPERS, SHELL_WRAPPERS } from '../../../core/processes/program-rules.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import type { LeftBehind } from '../release/left-behind.ts';

export interface Pty extends ObservedPty {
  masterHolders: ObservedProcess[];
  slaveHolders: ObservedProcess[];
  users: ObservedProcess[];
  quiet: boolean;
  /** It has no users, but a release had to leave it for the process's other descriptors to point at. */
  isKept: boolean;
  /** Both are null when the PTY is unattributed. */
  owner: ObservedProcess | null;
  state: PtyState | null;
}

/** A process that holds both ends is listed twice. */
export function holdersOf({ masterHolders, slaveHolders }: Pty): ObservedProcess[] {
  return [...masterHolders, ...slaveHolders];
}

/** Leaked, and not by Honk's own doing. */
export function isLeak({ state, isKept }: Pty): boolean {
  return state === 'leaked' && !isKept;
}

/** One process's part in the ledger. */
export interface Account {
  holdsMaster: Pty[];
  holdsSlave: Pty[];
  owns: Pty[];
  uses: Pty[];
  /** Its controlling terminal, or else the first of its stdin, stdout and stderr that is a PTY. */
  terminal: Pty | null;
  /** The PTY on which it is a shell at a prompt. */
  prompt: Pty | null;
}

const NO_PTYS: Account = {
  holdsMaster: [],
  holdsSlave: [],
  owns: [],
  uses: [],
  terminal: null,
  prompt: null,
};

/** Gives every PTY its users, its owner and its state. */
export class Ledger {
  readonly tree: ProcessTree;
  readonly ptys: Pty[];
  /** Processes whose descriptors did not come in time. The ledger has only their controlling terminals. */
  readonly unread: ObservedProcess[];
  readonly #accounts = new Map<ObservedProcess, Account>();

  constructor({ observation, tree }: Scan, idleAfterSecs: number, leftBehind?: LeftBehind) {
    this.tree = tree;
    this.unread = this.tree.all.filter(hidesPtys);
    this.ptys = observation.ptys.map((pty) => ({
      masterHolders: [],
      slaveHolders: [],
      users: [],
      isKept: false,
      quiet: pty.silentSecs !== null && pty.silentSecs > idleAfterSecs,
      owner: null,
      state: null,
      // Last, since adding fields to a copy would slow each of the daemon's scans by a tenth.
      ...pty,
    }));
    const byId = new Map(this.ptys.map((pty) => [pty.id, pty]));
    for (const each of this.tree.all) {
      if (each.controllingPty || each.descriptors?.length) this.#enter(each, byId);
    }

    const orphaned = this.#findOrphaned();
    for (const pty of this.ptys) {
      pty.owner = this.#oldest(pty.master === 'closed' ? pty.slaveHolders : pty.masterHolders);
      if (!pty.owner) continue;
      pty.state = orphaned.has(pty) ? 'orphaned' : this.#stateOfReachable(pty);
      pty.isKept = pty.state === 'leaked' && leftBehind?.get(pty.id)?.cause === 'kept';
      this.account(pty.owner).owns.push(pty);
    }
  }

  account(holder: ObservedProcess): Account {
    return this.#accounts.get(holder) ?? NO_PTYS;
  }

  /** The distinct PTYs that a process owns or uses. */
  ptysOf(holder: ObservedProcess): Pty[] {
    const { owns, uses } = this.account(holder);
    if (owns.length === 0) return uses;
    if (uses.length === 0) return owns;
    return [...new Set([...owns, ...uses])];
  }

  /** Every PTY that a process keeps allocated, or is on. */
  heldBy(holder: ObservedProcess): Pty[] {
    const { holdsMaster, holdsSlave, uses } = this.account(holder);
    return [...holdsMaster, ...holdsSlave, ...uses];
  }

  /** The leaked PTYs of which it holds either end, whoever owns them. */
  leaksHeldBy(holder: ObservedProcess): Pty[] {
    return [...new Set(this.heldBy(holder))].filter(({ state }) => state === 'leaked');
  }

  /** Whether a user of a PTY is only a shell, or its wrapper, that nobody is typing to. */
  isResting(user: ObservedProcess, pty: Pty): boolean {
    return pty.state === 'idle' || (pty.state === 'orphaned' && this.account(user).prompt !== null);
  }

  #enter(holder: ObservedProcess, byId: Map<string, Pty>): void {
    const masters = new Set<Pty>();
    const slaves = new Set<Pty>();
    const uses = new Set<Pty>();
    const controlling = byId.get(holder.controllingPty ?? '');
    if (controlling) uses.add(controlling);
    let stdin: Pty | undefined;
    for (const { fd, pty: id, end } of holder.descriptors ?? []) {
      const pty = byId.get(id);
      if (!pty) continue;
      (end === 'master' ? masters : slaves).add(pty);
      if (end === 'slave' && fd <= STDERR) uses.add(pty);
      if (end === 'slave' && fd === STDIN) stdin = pty;
    }
    const [terminal = null] = uses;
    // The client of a virtual serial port holds just the slave, and not as its terminal.
    for (const pty of slaves) if (pty.master !== 'closed' && !masters.has(pty)) uses.add(pty);

    for (const pty of masters) pty.masterHolders.push(holder);
    for (const pty of slaves) pty.slaveHolders.push(holder);
    for (const pty of uses) pty.users.push(holder);
    const prompt = stdin && this.#isAtPrompt(holder, stdin) ? stdin : null;
    this.#accounts.set(holder, {
      holdsMaster: [...masters],
      holdsSlave: [...slaves],
      owns: [],
      uses: [...uses],
      terminal,
      prompt,
    });
  }

  #isAtPrompt(shell: ObservedProcess, stdin: Pty): boolean {
    return (
      shell.state === 'sleeping' &&
      !shell.forkedWithoutExec &&
      (stdin.master !== 'closed' || shell.leadsSession) &&
      this.tree.children(shell).length === 0 &&
      readInvocation(shell).interactiveShell
    );
  }

  /** Presumes every used PTY orphaned and strikes out the reachable ones, so that cycles remain. */
  #findOrphaned(): Set<Pty> {
    const orphaned = new Set(this.ptys.filter((pty) => pty.users.length > 0 && this.#mayBeOrphaned(pty)));
    const givesAccess = (holder: ObservedProcess, pty: Pty): boolean => {
      const { prompt, uses } = this.account(holder);
      return !uses.includes(pty) && !(prompt && orphaned.has(prompt));
    };
    let sizeBefore: number;
    do {
      sizeBefore = orphaned.size;
      for (const pty of orphaned) {
        if (pty.masterHolders.some((holder) => givesAccess(holder, pty))) orphaned.delete(pty);
      }
    } while (orphaned.size < sizeBefore);
    return orphaned;
  }

  #mayBeOrphaned(pty: Pty): boolean {
    if (pty.master !== 'open') return pty.master === 'closed';
    return pty.masterHolders.length > 0 && !pty.users.some((user) => this.#hasHiddenParent(user));
  }

  /** A parent that we cannot read may hold the master too, with a person behind it. */
  #hasHiddenParent({ parentPid }: ObservedProcess): boolean {
    const parent = this.tree.get(parentPid);
    return parent?.descriptors === null && parent.pid !== 1 && !REAPERS.has(commandName(parent));
  }

  #stateOfReachable(pty: Pty): PtyState {
    if (pty.master === 'unknown') return 'active';
    if (pty.users.length === 0) return 'leaked';
    const shells = pty.users.filter((user) => this.account(user).prompt === pty);
    const onlyWaiting = pty.users.every((user) => shells.includes(user) || this.#wrapsOnly(user, pty));
    return pty.quiet && shells.length > 0 && onlyWaiting ? 'idle' : 'active';
  }

  #wrapsOnly(wrapper: ObservedProcess, pty: Pty): boolean {
    const children = this.tree.children(wrapper);
    return (
      SHELL_WRAPPERS.has(commandName(wrapper)) &&
      children.length > 0 &&
      children.every((child) => pty.users.includes(child))
    );
  }

  /** Ties go to the ancestor, then to the lower PID. */
  #oldest(holders: ObservedProcess[]): ObservedProcess | null {
    const greatestAge = Math.max(...holders.map(({ ageSecs }) => ageSecs));
    const tied = holders.filter(({ ageSecs }) => ageSecs === greatestAge).toSorted((a, b) => a.pid - b.pid);
    if (tied.length < 2) return tied[0] ?? null;
    const isTopmost = (each: ObservedProcess): boolean =>
      !this.tree.ancestors(each).some((above) => tied.includes(above));
    return tied.find(isTopmost) ?? tied[0] ?? null;
  }
}

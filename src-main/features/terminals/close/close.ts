import type { Left, TmuxSession } from '../../../contract/remedies/details.ts';
import type { Wanted } from '../../../contract/remedies/plan.ts';
import type { CloseOutcome } from '../../../contract/remedies/result.ts';
import type { TmuxTarget } from '../../../contract/remedies/target.ts';
import { GRACE_SECS } from '../../../contract/remedies/wording.ts';
import { displayText, errorMessage } from '../../../contract/text/display-text.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { SECOND_MS } from '../../../contract/units.ts';
import { refOf, type ObservedProcess } from '../../../core/processes/observation.ts';
import { folderOf } from '../../../core/processes/scan.ts';
import type { Step } from '../../../core/remedies/remedy.ts';
import { exitsBy } from '../../../core/remedies/signal.ts';
import { ifPossible } from '../../../system/log.ts';
import { trustedTime } from '../../../system/trusted-time.ts';
import { isDiskFull } from '../../../system/whole-file.ts';
import type { Assessment } from '../assessment/assessment.ts';
import type { Consequences } from '../ledger/consequences.ts';
import { terminalMeter } from '../remedies/meter.ts';
import { TERMINAL_REFUSALS, type Refusals, type TerminalRefusal } from '../remedies/refusals.ts';
import type { TerminalRemedy } from '../remedies/remedy.ts';
import { expireSavedPanes, newPanesFolder, SAVE_DAYS, savePanes } from './saved-panes.ts';
import { judgeSessions, type JudgedSession } from './tmux-sessions.ts';
import { askTmux, isTmux } from './tmux.ts';

/** The summary is one line of Activity. */
const MAX_NAMED = 8;
const GONE = 'the one that you were shown has gone';

/** Closes the forgotten sessions of a tmux server, through its own socket. The server is never signalled. */
export const close: TerminalRemedy<TmuxTarget> = {
  kind: 'close',
  verb: { present: 'Close', past: 'Closed', endsProcesses: true },
  harm: 'ends',
  needsNaming: true,
  refusals: TERMINAL_REFUSALS,
  meter: terminalMeter,

  consider(assessment, servers, { targets = [] }) {
    const steps = new Map<ObservedProcess, Step<TmuxTarget>>();
    const refusals: Refusals = new Map();
    const consequences: Consequences = { freed: new Set(), ended: [], hungUp: new Map() };
    for (const server of servers) {
      const all = judgeSessions(assessment, server);
      const { chosen, left } = choose(all, targets.find(({ pid }) => pid === server.pid)?.sessions);
      if (chosen.length === 0) {
        refusals.set(server, whyNone(assessment, server, left));
        continue;
      }
      steps.set(server, {
        reason: describeChoice(chosen, all),
        risks: [
          `anything typed but not yet run is lost, but each pane’s screen and scrollback are first saved, for ${SAVE_DAYS} days`,
          ...(chosen.length === all.length
            ? ['tmux itself quits if you close all of these, since it has no others']
            : []),
        ],
        sessions: chosen.map((session) => describeSession(assessment, session)),
        left,
      });
      for (const pty of ptysOnlyIn(chosen, all)) {
        for (const user of pty.users) consequences.hungUp.set(user, pty);
        if (pty.masterHolders.length === 1) consequences.freed.add(pty);
      }
    }
    return { steps, refusals, consequences };
  },

  async act({ pid, sessions, left: leftBefore }, { scanner, before }): Promise<CloseOutcome> {
    const server = before.ledger.tree.get(pid);
    const socket = server && before.tmuxServers.get(server)?.socket;
    if (!socket) throw new Error(`PID ${pid} was not planned as a tmux server.`);

    const closed: TmuxSession[] = [];
    const left = [...leftBefore];
    const folder = newPanesFolder(pid);
    ifPossible('delete the panes that were saved long ago', () => expireSavedPanes(trustedTime()));
    for (const session of sessions) {
      const failure = (await save(socket, session, folder)) ?? (await closeSession(socket, pid, session.id));
      if (failure) left.push(leftSession(session.name, failure));
      else closed.push(session);
    }

    const all = judgeSessions(before, server);
    const gone = all.filter(({ id }) => closed.some((each) => each.id === id));
    const shells = ptysOnlyIn(gone, all).flatMap(({ users }) => users);
    const deadline = performance.now() + GRACE_SECS * SECOND_MS;
    for (const shell of shells) await exitsBy(scanner, refOf(shell), deadline);

    const done = { sessions: closed, left };
    if (closed.length === 0) {
      return { outcome: 'failed', success: false, summary: 'closed no session', ...done };
    }
    const summary = `closed ${nameSessions(closed)}, with each pane saved in ${displayText(folder)}`;
    return { outcome: 'closed', success: true, summary, saved_in: folder, ...done };
  },
};

function describeChoice(chosen: JudgedSession[], all: JudgedSession[]): string {
  const forgotten = `has ${plural(chosen.length, 'detached session')} with nothing but an untouched shell in any pane`;
  const others = all.length - chosen.length;
  if (others === 0) return forgotten;
  return `${forgotten}, and ${plural(others, 'other session')} that Honk leaves alone`;
}

/** Each session that was asked for is either chosen, or left with its reason. */
function choose(all: JudgedSession[], wanted: Wanted['sessions']): { chosen: JudgedSession[]; left: Left[] } {
  if (!wanted) return { chosen: all.filter(({ use }) => use === null), left: [] };
  const chosen = new Set<JudgedSession>();
  const left: Left[] = [];
  for (const { id, name } of wanted) {
    const session = all.find((each) => (id ? each.id === id : each.name === displayText(name)));
    const missing = id ? GONE : 'this server has none of that name';
    if (session?.use === null) chosen.add(session);
    else left.push(leftSession(displayText(name), session?.use ?? missing));
  }
  return { chosen: [...chosen], left };
}

function whyNone({ tmuxServers }: Assessment, server: ObservedProcess, left: Left[]): TerminalRefusal {
  if (!isTmux(server)) return { kind: 'notTmux' };
  if (!tmuxServers.has(server)) return { kind: 'tmuxSilent' };
  return left.length > 0 ? { kind: 'sessionsStay', facts: { left } } : { kind: 'noneForgotten' };
}

function ptysOnlyIn(some: JudgedSession[], all: JudgedSession[]): JudgedSession['ptys'] {
  const elsewhere = new Set(all.filter((each) => !some.includes(each)).flatMap(({ ptys }) => ptys));
  return some.flatMap(({ ptys }) => ptys).filter((pty) => !elsewhere.has(pty));
}

function describeSession(assessment: Assessment, { id, name, ptys }: JudgedSession): TmuxSession {
  const silences = ptys.map(({ silentSecs }) => silentSecs ?? 0);
  const shell = ptys[0]?.users[0];
  const folder = (shell && folderOf(assessment, shell)) ?? undefined;
  return { id, name, folder, pty_count: ptys.length, silent_secs: Math.round(Math.min(...silences)) };
}

function nameSessions(sessions: TmuxSession[]): string {
  const names = sessions.slice(0, MAX_NAMED).map(({ name }) => `"${name}"`);
  const unnamed = sessions.length - names.length;
  return unnamed > 0 ? `${names.join(', ')} and ${unnamed} more` : names.join(', ');
}

function leftSession(name: string, reason: string): Left {
  return { count: 1, what: `session "${name}"`, reason };
}

/** Returns why it could not, or null. */
async function save(socket: string, session: TmuxSession, folder: string): Promise<string | null> {
  try {
    await savePanes(socket, session, folder);
    return null;
  } catch (error) {
    const cause = isDiskFull(error) ? 'the disk is full' : complaintIn(error);
    return `its panes could not be saved first (${cause})`;
  }
}

/** The server tests and closes in one step, so nobody can attach in between. Returns why it did not, or null. */
async function closeSession(socket: string, serverPid: number, id: string): Promise<string | null> {
  const isStillForgotten = `#{&&:#{==:#{pid},${serverPid}},#{==:#{session_attached},0}}`;
  const branches = [`kill-session -t '${id}'`, 'display-message -p attached'];
  try {
    const command = ['if-shell', '-F', '-t', `${id}:`, isStillForgotten, ...branches];
    const answer = await askTmux(socket, command, GRACE_SECS * SECOND_MS);
    return answer.trim() === '' ? null : 'someone has just attached to it';
  } catch (error) {
    return `tmux did not close it (${complaintIn(error)})`;
  }
}

function complaintIn(error: unknown): string {
  const { stderr } = error as { stderr?: string };
  return displayText(stderr?.trim() || errorMessage(error));
}

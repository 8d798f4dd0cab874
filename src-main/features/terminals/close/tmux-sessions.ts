import { groupBy } from '../../../contract/collections.ts';
import { displayText } from '../../../contract/text/display-text.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { nameOf, whyProtected } from '../../../core/processes/scan.ts';
import type { Assessment } from '../assessment/assessment.ts';
import type { Pty } from '../ledger/ledger.ts';
import type { Pane } from './tmux.ts';

export interface JudgedSession {
  id: string;
  name: string;
  ptys: Pty[];
  /** Why it does not count as forgotten, or null when it does. */
  use: string | null;
}

/** A session is forgotten when it is detached, and its every pane is `idle`. */
export function judgeSessions(assessment: Assessment, server: ObservedProcess): JudgedSession[] {
  const panes = assessment.tmuxServers.get(server)?.panes ?? [];
  const byPath = new Map(assessment.ledger.account(server).owns.map((pty) => [pty.path, pty]));
  // A window can be linked into several sessions.
  const inView = new Set(panes.filter(({ session }) => session.isAttached).map(({ ptyPath }) => ptyPath));

  const useOf = ({ session, ptyPath }: Pane): string | null => {
    if (session.isAttached) return 'it is attached';
    if (inView.has(ptyPath)) return 'it shares a window with an attached session';
    const pty = byPath.get(ptyPath);
    return pty ? whyInUse(assessment, pty) : 'it keeps the output of a finished command';
  };
  return [...groupBy(panes, ({ session }) => session.id)].map(([id, own]) => ({
    id,
    name: displayText(own[0].session.name),
    ptys: own.flatMap(({ ptyPath }) => byPath.get(ptyPath) ?? []),
    use: own.map(useOf).find(Boolean) ?? null,
  }));
}

function whyInUse(assessment: Assessment, pty: Pty): string | null {
  if (pty.state !== 'idle') {
    const job = pty.users.findLast((user) => assessment.ledger.account(user).prompt !== pty);
    return job ? `${nameOf(assessment, job)} runs in it` : 'it was used recently';
  }
  if (!assessment.promptingPanes.has(pty.path)) return 'its shell may be waiting for an answer, as in read';
  const protection = pty.users.map((user) => whyProtected(assessment, user)).find(Boolean);
  return protection ? `a shell in it is protected, as ${displayText(protection)}` : null;
}

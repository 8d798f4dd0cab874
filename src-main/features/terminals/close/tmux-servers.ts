import type { EvidenceByProcess, ObservedProcess } from '../../../core/processes/observation.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { terminalOf } from '../ledger/place.ts';
import { withLineEditor } from './terminal-modes.ts';
import { isTmux, readTmuxServer } from './tmux.ts';

/** Each server with the first process of one of its panes, which got the socket's path from the server itself. */
export function tmuxServersOf(
  assessment: Assessment,
  subjects: ObservedProcess[],
): Map<ObservedProcess, ObservedProcess> {
  const servers = new Map<ObservedProcess, ObservedProcess>();
  for (const subject of subjects) {
    const terminal = terminalOf(assessment, subject);
    const panes = isTmux(subject) ? assessment.ledger.account(subject).owns : [];
    for (const { owner, users } of terminal ? [terminal, ...panes] : panes) {
      const first = users.find(({ parentPid, descriptors }) => parentPid === owner?.pid && descriptors);
      if (owner && isTmux(owner) && first) servers.set(owner, first);
    }
  }
  return servers;
}

export async function askServers(
  servers: Map<ObservedProcess, ObservedProcess>,
  evidence: EvidenceByProcess,
): Promise<Assessment['tmuxServers']> {
  const answers: Assessment['tmuxServers'] = new Map();
  for (const [server, first] of servers) {
    const variable = evidence.get(first)?.environment?.TMUX;
    const answer = variable && (await readTmuxServer(server, variable));
    if (answer) answers.set(server, answer);
  }
  return answers;
}

/** A shell that waits for an answer in `read` looks just like one at its prompt, but for its terminal's modes. */
export async function findPromptingPanes(
  { ledger }: Assessment,
  servers: ObservedProcess[],
): Promise<Set<string>> {
  const idle = servers
    .flatMap((server) => ledger.account(server).owns)
    .filter(({ state }) => state === 'idle');
  return idle.length > 0 ? withLineEditor(idle.map(({ path }) => path)) : new Set();
}

export function namePanes({ ledger }: Assessment, servers: Assessment['tmuxServers']): Assessment['panes'] {
  const names: Assessment['panes'] = new Map();
  for (const [server, { panes }] of servers) {
    const namesByPath = new Map(panes.map(({ ptyPath, name }) => [ptyPath, name]));
    for (const { id, path } of ledger.account(server).owns) {
      const name = namesByPath.get(path);
      if (name) names.set(id, name);
    }
  }
  return names;
}

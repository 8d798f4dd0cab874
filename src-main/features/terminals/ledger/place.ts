import path from 'node:path';
import { displayText } from '../../../contract/text/display-text.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import { folderOf, nameOf } from '../../../core/processes/scan.ts';
import type { Assessment } from '../assessment/assessment.ts';
import type { Pty } from './ledger.ts';

/** Where a process is, so that two of one program differ by more than a PID: "~/shop, tmux pane work:2". */
export function placeOf(assessment: Assessment, subject: ObservedProcess): string {
  const terminal = terminalOf(assessment, subject);
  const seat = taskOf(assessment, subject) ?? (terminal && describeTerminal(assessment, terminal));
  const parts = [folderOf(assessment, subject), seat].filter((part) => part !== null);
  return parts.join(', ') || 'an unknown folder';
}

/** In words that can follow "in". */
export function describeTerminal(assessment: Assessment, pty: Pty): string {
  const pane = assessment.panes.get(pty.id);
  if (pane) return `tmux pane ${displayText(pane)}`;
  if (pty.state === 'orphaned') return `unreachable terminal ${pty.path}`;
  return pty.owner ? `${nameOf(assessment, pty.owner)} on ${pty.path}` : `terminal ${pty.path}`;
}

/**
 * The Honk task that a process is part of. The session host's file only supplies a name: the variable
 * outlives the host, and a process that cleared it is still under the host or on its PTY.
 */
export function taskOf(assessment: Assessment, subject: ObservedProcess): string | null {
  const { ledger, label, evidence } = assessment;
  const worktree = evidence.get(subject)?.environment?.AGENCY_WORKTREE_PATH;
  const terminal = terminalOf(assessment, subject);
  const name = worktree ? path.basename(worktree) : terminal && hostedTaskOn(assessment, terminal);
  if (name) return `task ${displayText(name)}`;
  if (label(subject).kind !== 'agent') return null;

  const keepers = [terminal?.owner, ...ledger.tree.ancestors(subject)];
  return keepers.some((keeper) => keeper && label(keeper).isHonk) ? 'a Honk task' : null;
}

/** The name of the task on a PTY, if the session host has recorded it. */
export function hostedTaskOn({ hosted, label }: Assessment, { owner, path: ptyPath }: Pty): string | null {
  const isHosted = owner !== null && owner.pid === hosted?.pid && label(owner).isHonk;
  return isHosted ? (hosted.tasks[ptyPath] ?? null) : null;
}

/** The processes of the same agent directly above this one, nearest first: a worker's launcher, say. */
export function launchersOf({ ledger, label }: Assessment, subject: ObservedProcess): ObservedProcess[] {
  const { kind, name } = label(subject);
  if (kind !== 'agent') return [];
  const ancestors = ledger.tree.ancestors(subject);
  const firstStranger = ancestors.findIndex((each) => label(each).name !== name);
  return firstStranger < 0 ? ancestors : ancestors.slice(0, firstStranger);
}

/** Where a person would look for it. An agent's helper that has no terminal is found in its launcher's. */
export function terminalOf(assessment: Assessment, subject: ObservedProcess): Pty | null {
  const family = [subject, ...launchersOf(assessment, subject)];
  return family.map((each) => assessment.ledger.account(each).terminal).find((pty) => pty !== null) ?? null;
}

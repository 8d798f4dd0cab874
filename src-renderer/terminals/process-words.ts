// The words of a process's row and details. The view draws them and the search reads them, so the two cannot differ.
import { describeOffers } from '../../src-main/contract/remedies/wording.ts';
import { groupSize } from '../../src-main/contract/terminals/finding-groups.ts';
import { describeStates, withKeptApart } from '../../src-main/contract/terminals/states.ts';
import type { FindingReport, ProcessReport, Usage } from '../../src-main/contract/terminals/usage.ts';
import { describeUsual, describeVerdict } from '../../src-main/contract/terminals/wording.ts';
import { describeDateTime } from '../../src-main/contract/text/quantities.ts';
import { hasEveryWord } from '../components/search-words.ts';
import { COLUMNS, textOfCell } from './columns.ts';

export const SUSPECT_TAG = 'suspected leak';

export interface Fact {
  label: string;
  text: string;
  isCode?: boolean;
}

export function findingOf({ pid }: ProcessReport, usage: Usage): FindingReport | undefined {
  return usage.suspected_leaks.find((each) => each.pid === pid);
}

export function tagsOf({ program, tasks }: ProcessReport): string[] {
  return [...(program === 'agent' ? ['agent'] : []), ...tasks];
}

/** What Honk can do about it, and what it will not. */
export function verdictsOn(subject: ProcessReport, usage: Usage): string[] {
  const finding = findingOf(subject, usage);
  if (!finding) return subject.action === 'never' ? [describeVerdict(subject)] : [];
  return [
    ...describeOffers(finding.remedies),
    describeVerdict(finding, groupSize(usage.suspected_leaks, finding)),
  ];
}

export function factsOf(subject: ProcessReport, { programs }: Usage): Fact[] {
  const program = programs.find(({ name }) => name === subject.name);
  const parents = subject.parents.map(({ name, pid }) => `${name} (${pid})`);
  const facts = [
    program && { label: 'Usual use', text: describeUsual(program) },
    { label: 'Where', text: subject.place },
    subject.part_of !== null && { label: 'Part of', text: `${subject.name} (PID ${subject.part_of})` },
    { label: 'Command', text: subject.command, isCode: true },
    { label: 'Folder', text: subject.folder ?? 'not readable', isCode: true },
    { label: 'Started by', text: parents.join(' ← ') || 'nothing that still runs' },
    { label: 'Started', text: describeDateTime(Date.parse(subject.started_at)) },
  ];
  return facts.filter((fact) => typeof fact === 'object');
}

export function searchProcesses(usage: Usage, query: string): ProcessReport[] {
  if (query.trim() === '') return usage.processes;
  const matches = hasEveryWord(query);
  return usage.processes.filter((subject) => matches(wordsOf(subject, usage)));
}

function wordsOf(subject: ProcessReport, usage: Usage): string[] {
  const finding = findingOf(subject, usage);
  return [
    `PID ${subject.pid}`,
    ...COLUMNS.map((column) => textOfCell(subject, column)),
    ...tagsOf(subject),
    ...(finding ? [SUSPECT_TAG, finding.reason] : []),
    ...verdictsOn(subject, usage),
    ...factsOf(subject, usage).map(({ label, text }) => `${label} ${text}`),
    describeStates(withKeptApart(subject.states, subject.kept_count)),
    ...subject.ptys,
    `Score ${subject.score.toFixed(2)}`,
  ];
}

import { sum } from '../../../contract/collections.ts';
import type { Pool } from '../../../contract/processes/process.ts';
import type { StateCounts } from '../../../contract/terminals/usage.ts';
import { plural } from '../../../contract/text/quantities.ts';
import type { Provenance, Version } from './provenance.ts';

/** The release whose cleanup loop misses one master of each spawn on macOS. */
const LEAKY_NODE_PTY = '1.1.0';

const MEANINGS: Record<keyof StateCounts, string> = {
  leaked: 'Held open, and no process uses it',
  orphaned: 'Used by processes that nobody can reach',
  idle: 'Quiet, with only a shell at its prompt',
  active: 'In use',
};

/** Every string in it is already masked and free of control characters. */
export interface ReportFacts extends Provenance {
  pid: number;
  name: string;
  command: string;
  isMac: boolean;
  platform: string;
  states: StateCounts;
  descriptorCount: number;
  /** Descriptors beyond the first on each end of each PTY. */
  duplicateCount: number;
  /** The most PTYs that it owned, when it has far fewer now. */
  earlierPeak?: number;
  growth: string;
  pool: Pool;
  honkVersion: string;
}

export function writeMarkdown(facts: ReportFacts): string {
  const { name, command, version, nodePty, platform, growth, pool, earlierPeak, states } = facts;
  const rows = Object.entries(MEANINGS).map(
    ([state, meaning]) => `| ${state} | ${states[state as keyof StateCounts]} | ${meaning} |`,
  );
  return [
    `# ${code(name)} ${describeHolding(facts)}`,
    '',
    `Pseudo-terminals (PTYs) are limited in number, here with ${pool.used} of ${pool.max} taken. When they run out, no new terminal can open.`,
    '',
    `- Version: ${describeVersion(version)}`,
    ...(nodePty ? [`- node-pty: ${code(nodePty)}`] : []),
    `- Platform: ${platform}`,
    `- Command: ${code(command)}`,
    ...(earlierPeak
      ? [
          `- Peak: ${plural(earlierPeak, 'terminal')}. Most have been freed since, and the table shows what is left.`,
        ]
      : []),
    `- Growth: ${growth}`,
    '',
    '| State | Terminals | Meaning |',
    '| --- | --: | --- |',
    ...rows,
    '',
    ...(nodePty === LEAKY_NODE_PTY ? knownCause(facts) : []),
    ...howToCheck(facts),
    `Reported by Honk ${facts.honkVersion}.`,
  ].join('\n');
}

function describeHolding({ earlierPeak, states }: ReportFacts): string {
  if (earlierPeak) return `held ${plural(earlierPeak, 'pseudo-terminal')}`;
  if (states.leaked > 0) return `holds ${plural(states.leaked, 'unused pseudo-terminal')}`;
  const total = sum(Object.values(states), (count) => count);
  return `holds ${plural(total, 'pseudo-terminal')}`;
}

function describeVersion(version: Version | null): string {
  if (!version) return 'unknown';
  const source =
    version.source === 'package.json'
      ? `the package.json of ${code(version.packageName)}`
      : `its ${version.source}`;
  return `${code(version.number)}, from ${source} as now installed`;
}

function knownCause({ isMac }: ReportFacts): string[] {
  const cause = `It ships node-pty ${LEAKY_NODE_PTY}, a known cause of terminal leaks on macOS: each spawn leaves an extra master open, which neither \`kill()\` nor \`destroy()\` closes. That is fixed from 1.2.0-beta.10, and a leaked kqueue from 1.2.0-beta.14.`;
  const caveat = isMac ? '' : ' This report is from Linux, where that bug does not explain it.';
  return [isMac ? '## A known cause' : '## A known cause on macOS', '', `${cause}${caveat}`, ''];
}

function howToCheck({ isMac, pid, descriptorCount, duplicateCount }: ReportFacts): string[] {
  const check = isMac
    ? `lsof -nP -p ${pid} | grep -cE '/dev/(ptmx|ttys)'`
    : `ls -l /proc/${pid}/fd | grep -cE '/dev/(ptmx|pts/)'`;
  return [
    '## How to check',
    '',
    `This counts its open descriptors of terminals, of which it had ${descriptorCount} here. Put in the PID of your own copy, and run it before and after the program has used a few terminals. The count should fall back each time.`,
    '',
    ...(duplicateCount > 0 ? [explainDuplicates(duplicateCount), ''] : []),
    '```sh',
    check,
    '```',
    '',
  ];
}

function explainDuplicates(count: number): string {
  return `That count includes ${plural(count, 'duplicate')}, holding no further terminal. A terminal on stdin, stdout and stderr makes two, and one is left for each descriptor that Honk frees with a debugger.`;
}

/** Other people's text, in more backticks than it has in a row, so that none of it is taken for markup. */
function code(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

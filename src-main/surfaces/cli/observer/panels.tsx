import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { describeOffers } from '../../../contract/remedies/wording.ts';
import type { Cache } from '../../../contract/terminals/cache.ts';
import { treeName, type FamilyRow } from '../../../contract/terminals/families.ts';
import { groupSize } from '../../../contract/terminals/finding-groups.ts';
import { leakedPtys } from '../../../contract/terminals/pool.ts';
import { describeStates, withKeptApart } from '../../../contract/terminals/states.ts';
import type { FindingKind, ProcessReport } from '../../../contract/terminals/usage.ts';
import { describeUsual, describeVerdict } from '../../../contract/terminals/wording.ts';

/** Room for the longest value of each: a Linux PID, and the headings TERMINALS and LEAKED, and a problem. */
const WIDTHS = { pid: 7, ptys: 9, leaked: 6, finding: 11 };

const PROBLEMS: Record<FindingKind, string> = {
  leak: 'leak',
  idle_shells: 'idle shells',
  stale: 'forgotten',
  orphan: 'unreachable',
};

export function Cards({ cache }: { cache: Cache }): ReactElement {
  const cards = {
    Terminals: `${cache.pool.used}/${cache.pool.max}`,
    Leaked: leakedPtys(cache),
    Processes: cache.process_count,
    [`With over ${cache.threshold}`]: cache.heavy_users.length,
  };
  return (
    <Box flexShrink={0}>
      {Object.entries(cards).map(([title, value]) => (
        <Box key={title} borderStyle="round" borderDimColor flexGrow={1} justifyContent="center">
          <Text wrap="truncate">
            {title} <Text bold>{value}</Text>
          </Text>
        </Box>
      ))}
    </Box>
  );
}

interface TableProps {
  cache: Cache;
  processes: FamilyRow[];
  position: number;
  height: number;
}

export function Table({ cache, processes, position, height }: TableProps): ReactElement {
  const first = Math.max(0, Math.min(position - (height >> 1), processes.length - height));
  const whereIs = (each: FamilyRow): string => `${treeName(each)}  ${each.place}`;
  const kinds = new Map(cache.suspected_leaks.map(({ pid, kind }) => [pid, PROBLEMS[kind]]));
  return (
    <Box flexDirection="column">
      <Text dimColor wrap="truncate">
        {' '}
        {row('PID', 'TERMINALS', 'LEAKED', 'PROBLEM', 'NAME AND PLACE')}
      </Text>
      {processes.length === 0 && <Text> No process has a terminal.</Text>}
      {processes.slice(first, first + height).map((each, offset) => (
        <Text
          key={each.pid}
          wrap="truncate"
          inverse={first + offset === position}
          color={kinds.has(each.pid) ? 'red' : undefined}
        >
          {first + offset === position ? '›' : ' '}
          {row(each.pid, each.pty_count, each.leaked_count, kinds.get(each.pid) ?? '', whereIs(each))}
        </Text>
      ))}
    </Box>
  );
}

function row(pid: unknown, ptys: unknown, leaked: unknown, finding: string, rest: string): string {
  const numbers = [
    String(pid).padStart(WIDTHS.pid),
    String(ptys).padStart(WIDTHS.ptys),
    String(leaked).padStart(WIDTHS.leaked),
  ];
  return `${numbers.join(' ')}  ${finding.padEnd(WIDTHS.finding)} ${rest}`;
}

export function detailLines(cache: Cache, subject: ProcessReport): string[] {
  const finding = cache.suspected_leaks.find(({ pid }) => pid === subject.pid);
  const program = cache.programs.find(({ name }) => name === subject.name);
  const states = describeStates(withKeptApart(subject.states, subject.kept_count));
  return [
    ...(finding ? [`It ${finding.reason}. ${finding.advice}`, ...describeOffers(finding.remedies)] : []),
    describeVerdict(finding ?? subject, groupSize(cache.suspected_leaks, finding)),
    `Holds    ${states}`,
    ...(program ? [`Usual    ${describeUsual(program)}`] : []),
    `Load     ${subject.cpu_percent}% CPU, ${Math.round(subject.memory_mb)} MB`,
    `Parents  ${subject.parents.map(({ name, pid }) => `${name} (${pid})`).join(' ← ') || 'none'}`,
    `Where    ${subject.place}`,
    `Command  ${subject.command}`,
  ];
}

export function Modal({ title, lines }: { title: string; lines: string[] }): ReactElement {
  return (
    <Box flexDirection="column" borderStyle="round" paddingX={1} flexShrink={0}>
      <Text bold>{title}</Text>
      <Text>{lines.join('\n')}</Text>
    </Box>
  );
}

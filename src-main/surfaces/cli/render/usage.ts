import cliTruncate from 'cli-truncate';
import { describeOffers } from '../../../contract/remedies/wording.ts';
import { byFamily, treeName } from '../../../contract/terminals/families.ts';
import { groupFindings, type FindingGroup } from '../../../contract/terminals/finding-groups.ts';
import { headline } from '../../../contract/terminals/headline.ts';
import {
  describePool,
  describeReserve,
  isAllClear,
  poolPercent,
  usablePool,
  explainTerminals,
} from '../../../contract/terminals/pool.ts';
import { countsOfMachine, describeStates } from '../../../contract/terminals/states.ts';
import type { Usage } from '../../../contract/terminals/usage.ts';
import { describeMembers, describePlace, describeVerdict } from '../../../contract/terminals/wording.ts';
import { capitalised } from '../../../contract/text/display-text.ts';
import { plural } from '../../../contract/text/quantities.ts';
import { PERCENT } from '../../../contract/units.ts';
import { DETAIL, ITEM, type Page } from './page.ts';

const BAR_WIDTH = 30;
/** The indent before the bar, and the percentage after it. */
const BAR_MARGINS = 8;
/** Keeps the findings above the table on screen. */
const MAX_ROWS = 15;
/** One long name must not push every row’s place off the screen. */
const MAX_NAME_WIDTH = 24;

export function renderUsage(page: Page, usage: Usage): void {
  const { style } = page;
  for (const warning of usage.warnings) page.text(style.yellow(`Warning: ${warning}`));
  const groups = groupFindings(usage.suspected_leaks);
  page.text(style.bold(isAllClear(usage) ? 'No leaks found.' : `${headline(usage)}.`));
  if (usage.advice) page.text(usage.advice);
  page.blank();
  renderPool(page, usage);

  if (groups.length > 0) page.heading('Suspected leaks');
  for (const group of groups) renderFinding(page, group);
  renderPrograms(page, usage);
  renderProcesses(page, usage);
}

function renderPool(page: Page, usage: Usage): void {
  const { pool, total_ptys: total } = usage;
  const { style } = page;
  const percent = poolPercent(usablePool(usage));
  const width = Math.min(BAR_WIDTH, page.width - BAR_MARGINS);
  const filled = Math.min(width, Math.ceil((percent / PERCENT) * width));
  const paint = { ok: style.cyan, warning: style.yellow, critical: style.red, full: style.red }[
    usage.pool_level
  ];
  page.text(
    `${paint('█'.repeat(filled))}${style.dim('░'.repeat(width - filled))} ${Math.floor(percent)}%`,
    ITEM,
  );
  page.text(
    describePool(pool) + (total === pool.used ? '' : `, ${total} of them in this container or sandbox`),
    ITEM,
  );
  const reserve = describeReserve(usage);
  if (reserve) page.text(`${capitalised(reserve)}.`, ITEM);
  const states = describeStates(countsOfMachine(usage));
  if (states) page.text(states, ITEM);
  if (!isAllClear(usage)) page.text(style.dim(explainTerminals(pool)), ITEM);
}

function renderFinding(page: Page, group: FindingGroup): void {
  const { style } = page;
  const { lead, members } = group;
  page.bullet(style.red('●'), `${style.bold(lead.name)} (${describeMembers(group)}) ${lead.reason}`);
  page.text(describePlace(group), DETAIL);
  const pids = members.map(({ pid }) => pid).join(' ');
  page.line(style.dim(members.length > 1 ? `PIDs ${pids}` : lead.command), DETAIL);
  for (const offer of describeOffers(lead.remedies)) page.text(offer, DETAIL);
  page.text(describeVerdict(lead, members.length), DETAIL);
  page.text(style.dim(lead.advice), DETAIL);
}

/** Only where a program has several owners; otherwise the process table says the same. */
function renderPrograms(page: Page, { programs }: Usage): void {
  const shared = programs.filter(({ process_count: count }) => count > 1).slice(0, MAX_ROWS);
  if (shared.length === 0) return;
  page.heading('Totals by program');
  page.table(
    [
      ...['PROCESSES', 'TERMINALS', 'LEAKED'].map((title) => ({ title, numeric: true })),
      { title: 'PROGRAM' },
    ],
    shared.map((each) => [...[each.process_count, each.pty_count, each.leaked_count].map(String), each.name]),
  );
}

function renderProcesses(page: Page, { processes, heavy_users: heavy, threshold }: Usage): void {
  if (processes.length === 0) return;
  const { style } = page;
  const shown = byFamily(processes.slice(0, Math.max(MAX_ROWS, heavy.length)));
  const count = (value: number): string => (value > 0 ? String(value) : style.dim('-'));
  page.heading(`${plural(processes.length, 'process')} with terminals`);
  page.table(
    [
      { title: 'PID', numeric: true },
      { title: 'TERMINALS', numeric: true },
      { title: 'LEAKED', numeric: true },
      { title: 'IDLE', numeric: true, optional: true },
      { title: 'NAME' },
      { title: 'WHERE', optional: true },
    ],
    shown.map((each) => [
      String(each.pid),
      each.pty_count > threshold ? style.bold(`*${each.pty_count}`) : String(each.pty_count),
      count(each.leaked_count),
      count(each.idle_count),
      cliTruncate(treeName(each), MAX_NAME_WIDTH),
      each.place,
    ]),
  );
  if (shown.length < processes.length) {
    page.text(style.dim(`and ${processes.length - shown.length} more; --json lists all`), ITEM);
  }
  if (heavy.length > 0) {
    page.text(style.dim(`* more than ${threshold} terminals, which alone is no leak`), ITEM);
  }
}

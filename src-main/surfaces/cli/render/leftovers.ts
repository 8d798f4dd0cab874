import {
  groupByProject,
  totalsOf,
  type Project,
  type Row,
  type Totals,
} from '../../../contract/leftovers/folding.ts';
import type { Leftovers, LiveAgent } from '../../../contract/leftovers/leftovers.ts';
import {
  ACTION_TAGS,
  describeHoldings,
  describeOrigin,
  describeVerdict,
  KIND_NAMES,
  RESTART_FOR_DUPLICATES,
} from '../../../contract/leftovers/wording.ts';
import { describeBytes, describeDuration, plural } from '../../../contract/text/quantities.ts';
import { DETAIL, ITEM, type Column, type Page } from './page.ts';

/** Together these keep the page within two screens of 24 lines, however many leftovers there are. */
const MOST = { projects: 5, rows: 15, agents: 5, piles: 2 };
const ALL = { projects: Infinity, rows: Infinity, agents: Infinity, piles: Infinity };
/** A column has room for no more. */
const MAX_PORTS = 2;

const FIGURES: Column[] = [
  { title: 'PID', numeric: true },
  { title: 'PORTS' },
  { title: 'MEMORY', numeric: true },
  { title: 'CPU', numeric: true, optional: true },
  { title: 'AGE', numeric: true, optional: true },
];

export function renderOverview(page: Page, { leftovers, agents }: Leftovers, listsAll: boolean): void {
  const most = listsAll ? ALL : MOST;
  if (leftovers.length > 0) renderProjects(page, groupByProject(leftovers), most);
  renderAgents(page, agents, most);
}

/** For the few that were asked about. */
export function renderInDetail(page: Page, { leftovers, agents }: Leftovers): void {
  const { style } = page;
  for (const leftover of leftovers) {
    const { name, pid, pids, kind, project, command, cpu_percent: cpu, age_secs: age } = leftover;
    page.blank();
    page.bullet(
      style.red('●'),
      `${style.bold(name)} (PID ${pid}), ${describeOrigin(leftover)} in ${project}`,
    );
    page.line(style.dim(command), DETAIL);
    const size = `${plural(pids.length, 'process')}, ${describeHoldings(totalsOf([leftover]))}`;
    page.text(
      `This ${KIND_NAMES[kind]} has run for ${describeDuration(age)}, and has ${size}. It averages ${Math.round(cpu)}% of a core.`,
      DETAIL,
    );
    page.text(describeVerdict(leftover), DETAIL);
  }
  renderAgents(page, agents, ALL);
}

function renderProjects(page: Page, projects: Project[], most: typeof MOST): void {
  const { style } = page;
  const shown = projects.slice(0, most.projects);
  const rowsEach = Math.floor(most.rows / shown.length);
  const lines = shown.flatMap(({ project, rows }) => {
    const hidden = rows.slice(rowsEach).flatMap(({ copies }) => copies);
    const rest = hidden.length > 0 ? [`  ${describeRest(page, totalsOf(hidden))}`] : [];
    return [style.bold(project), ...rows.slice(0, rowsEach).map((row) => cellsOf(page, row)), ...rest];
  });
  const others = projects.slice(most.projects);
  const elsewhere = others.flatMap(({ rows }) => rows).flatMap(({ copies }) => copies);
  if (others.length > 0) {
    lines.push(
      style.bold(plural(others.length, 'other project')),
      `  ${describeRest(page, totalsOf(elsewhere))}`,
    );
  }
  page.blank();
  page.table([...FIGURES, { title: 'LEFT BY' }, { title: 'WHAT' }], lines);
}

function describeRest({ style }: Page, totals: Totals): string {
  return style.dim(`${totals.count} more, with ${describeHoldings(totals)}; --all lists them`);
}

function cellsOf(page: Page, row: Row): string[] {
  const { style } = page;
  const { lead, count, copies } = row;
  const { name, command, kind, action, agent, task } = lead;
  const oldest = Math.max(...copies.map((each) => each.age_secs));
  const what = [
    ACTION_TAGS[action] && style.cyan(`(${ACTION_TAGS[action]})`),
    count > 1 && style.bold(`${count} ×`),
    command.startsWith(`${name} `) ? command : `${name}${style.dim(`: ${command}`)}`,
  ];
  const leftBy = kind === 'agent' ? 'a closed terminal' : (task ?? agent);
  return [...figuresOf(lead.pid, row, oldest), leftBy, what.filter(Boolean).join(' ')];
}

function figuresOf(pid: number, { ports, memoryBytes, cpuPercent }: Totals, ageSecs: number): string[] {
  const more = ports.length > MAX_PORTS ? ` +${ports.length - MAX_PORTS}` : '';
  const portsCell = `${ports.slice(0, MAX_PORTS).join(',')}${more}` || '-';
  const age = ageSecs < 1 ? 'new' : describeDuration(ageSecs).replace(/ (\w)\w+$/, '$1');
  return [String(pid), portsCell, describeBytes(memoryBytes), `${Math.round(cpuPercent)}%`, age];
}

function renderAgents(page: Page, agents: LiveAgent[], most: typeof MOST): void {
  if (agents.length === 0) return;
  const { style } = page;
  page.heading('Running agents, each with everything that it started');
  const rows = agents.slice(0, most.agents).map((agent) => {
    const { pid, name, project, task, pids, age_secs: age } = agent;
    const place = task ? `${project}, task ${task}` : project;
    return [
      ...figuresOf(pid, totalsOf([agent]), age),
      String(pids.length),
      `${name} ${style.dim(`in ${place}`)}`,
    ];
  });
  page.table([...FIGURES, { title: 'PROCESSES', numeric: true }, { title: 'AGENT' }], rows);
  if (agents.length > most.agents) page.text(describeRest(page, totalsOf(agents.slice(most.agents))), ITEM);

  const piles = agents.flatMap(({ name, pid, duplicates }) =>
    duplicates.map((pile) => ({ name, pid, ...pile })),
  );
  for (const { name, pid, count, command } of piles
    .toSorted((a, b) => b.count - a.count)
    .slice(0, most.piles)) {
    page.line(style.yellow(`${name} (PID ${pid}) runs ${count} copies of ${command}`), ITEM);
  }
  if (piles.length > 0) page.text(RESTART_FOR_DUPLICATES, ITEM);
}

import { describeAgent } from '../../../../contract/tasks/agents.ts';
import { nameFiles } from '../../../../contract/tasks/changes.ts';
import type { DetailedTask } from '../../../../contract/tasks/details.ts';
import { isLive, statusName } from '../../../../contract/tasks/tasks.ts';
import { escapeControls } from '../../../../contract/text/display-text.ts';
import { describeBytes, describePorts, plural } from '../../../../contract/text/quantities.ts';
import { PORTS_PER_TASK } from '../../../../features/tasks/environment.ts';

/** Fixed, and not fitted to the tasks, since scripts read this table. */
const WIDTHS = { id: 4, slug: 20, state: 10 };
/** Room for the longest label, and a gap. */
const LABEL_WIDTH = 12;

export function tableOf(tasks: DetailedTask[]): string {
  const rows = tasks.map((task) => {
    const remarks = remarksOn(task)
      .map((remark) => `[${remark}]`)
      .join(' ');
    const title = remarks === '' ? task.title : `${task.title}  ${remarks}`;
    return row(String(task.id), task.slug, statusName(task.status), title);
  });
  // Piped, the heading stays as scripts know it.
  const nameHeading = process.stdout.isTTY ? 'NAME' : 'SLUG';
  return [row('ID', nameHeading, 'STATUS', 'TITLE'), ...rows].join('');
}

function row(id: string, slug: string, state: string, title: string): string {
  return `${id.padEnd(WIDTHS.id)} ${slug.padEnd(WIDTHS.slug)} ${state.padEnd(WIDTHS.state)} ${escapeControls(title)}\n`;
}

/** After the title, so that the columns stay where scripts expect them. */
function remarksOn(task: DetailedTask): string[] {
  const { leftovers, ports } = task;
  const where = ports.length > 0 ? `: ${describePorts(ports)}` : '';
  const remarks = [
    remarkOnAgent(task),
    remarkOnWork(task),
    leftovers > 0 && `left running${where}`,
    leftovers === 0 && ports.length > 0 && describePorts(ports),
  ];
  return remarks.filter((remark) => typeof remark === 'string');
}

function remarkOnAgent(task: DetailedTask): string | null {
  const { attention, exit_code: exitCode } = task;
  if (task.hung_up) return 'ignored a stop';
  if (task.was_merged) return 'no longer all merged';
  // Piped, these rows stay as scripts know them.
  if (exitCode && process.stdout.isTTY) return `exit code ${exitCode}`;
  if (task.interrupted && process.stdout.isTTY) return 'interrupted';
  if (attention) return attention === 'done' ? 'done' : 'needs you';
  return null;
}

function remarkOnWork({ status, unfinished, conflicts, behind }: DetailedTask): string | null {
  if (unfinished) {
    return conflicts.length > 0 ? `unfinished ${unfinished}, conflicts` : `unfinished ${unfinished}`;
  }
  if (conflicts.length > 0) return 'conflicts';
  return behind > 0 && status !== 'merged' ? `${behind} behind` : null;
}

/** All that is known of one task, a line for each thing. */
export function factsOf(task: DetailedTask): string {
  const { port, ports, conflicts, leftovers, memory_bytes: memory } = task;
  const hasBegun = task.status !== 'draft';
  const running = [
    describeBytes(memory),
    ...(ports.length > 0 ? [describePorts(ports)] : []),
    ...(leftovers > 0 ? [plural(leftovers, 'leftover')] : []),
  ];
  const agent = describeAgent(task.agent);
  const facts = {
    Agent: task.attached_by ? `${agent}, attached by ${task.attached_by}` : agent,
    Branch: `${task.branch}, from ${task.base_branch}`,
    Worktree: hasBegun && task.worktree,
    Work:
      hasBegun &&
      `${plural(task.ahead, 'commit')} ahead, ${task.behind} behind, ${plural(task.uncommitted, 'file')} uncommitted`,
    Conflicts: conflicts.length > 0 && nameFiles(conflicts),
    'Own ports': port !== null && `${port} to ${port + PORTS_PER_TASK - 1}`,
    Running: (memory > 0 || (isLive(task.status) && ports.length > 0)) && running.join(', '),
  };
  const lines = Object.entries(facts).flatMap(([label, value]) =>
    value ? `${label.padEnd(LABEL_WIDTH)}${escapeControls(value)}\n` : [],
  );
  return lines.join('');
}

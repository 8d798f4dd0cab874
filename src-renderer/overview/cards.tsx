import type { MouseEvent, ReactElement, ReactNode } from 'react';
import { worrying } from '../../src-main/contract/hung/hung.ts';
import { totalsOf } from '../../src-main/contract/leftovers/folding.ts';
import { describeHoldings } from '../../src-main/contract/leftovers/wording.ts';
import type { View } from '../../src-main/contract/monitor/findings.ts';
import type { ProjectSummary } from '../../src-main/contract/tasks/tasks.ts';
import { leakedPtys } from '../../src-main/contract/terminals/pool.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { goTo, useStore } from '../store.ts';

/** A card a feature, which leads to its view. */
export function Cards({ usage, projects }: { usage: Usage; projects?: ProjectSummary[] }): ReactElement {
  return (
    <div className="cards">
      <TerminalsCard usage={usage} />
      <LeftoversCard />
      <HungCard />
      <TasksCard projects={projects} />
    </div>
  );
}

function TerminalsCard({ usage }: { usage: Usage }): ReactElement {
  const { pool, pool_level: level } = usage;
  const leaked = leakedPtys(usage);
  return (
    <Card
      title="Terminals"
      view="terminals"
      value={pool.used}
      trouble={level === 'critical' || level === 'full'}
    >
      taken, of {pool.max}
      {leaked > 0 && `; ${leaked} leaked`}
      {usage.kept_ptys > 0 && `; ${usage.kept_ptys} kept by Honk`}
    </Card>
  );
}

function LeftoversCard(): ReactElement {
  const { leftovers: seen, sections } = useStore((state) => state.snapshot);
  const totals = totalsOf(seen?.leftovers ?? []);
  const isAny = totals.count > 0;
  const isTrouble = sections.some(({ view, health }) => view === 'leftovers' && health !== 'ok');
  return (
    <Card
      title="Leftovers"
      view="leftovers"
      value={seen ? totals.count : undefined}
      trouble={isTrouble && isAny}
    >
      left running by agents{isAny && `, with ${describeHoldings(totals)}`}
    </Card>
  );
}

function HungCard(): ReactElement {
  const hung = useStore((state) => state.snapshot.hung);
  const isCovered = hung !== null && hung.coverage !== 'none';
  const count = worrying(hung).length;
  return (
    <Card title="Hung apps" view="hung" value={isCovered ? count : undefined} trouble={count > 0}>
      {isCovered && 'not responding'}
      {isCovered &&
        hung.hung.length > count &&
        `, besides ${hung.hung.length - count} ignored or in a debugger`}
      {!isCovered && (hung ? 'Honk cannot tell here' : 'checking…')}
    </Card>
  );
}

function TasksCard({ projects }: { projects?: ProjectSummary[] }): ReactElement {
  const tasks = projects?.flatMap((project) => project.tasks);
  const running = tasks?.filter(({ status }) => status === 'running' || status === 'idle');
  return (
    <Card title="Tasks" view="tasks" value={running?.length}>
      {tasks?.length ? `running, of ${tasks.length}` : 'agents that Honk runs for you'}
    </Card>
  );
}

interface CardProps {
  title: string;
  view: View;
  /** Left out while it is unknown. */
  value?: number;
  trouble?: boolean;
  children: ReactNode;
}

function Card({ title, view, value, trouble, children }: CardProps): ReactElement {
  function open(event: MouseEvent): void {
    event.preventDefault();
    goTo(view);
  }

  return (
    <div className="panel card" role="group" aria-label={title}>
      <a href={`#${view}`} onClick={open}>
        {title}
      </a>
      <strong className={trouble ? 'trouble' : undefined}>{value ?? '–'}</strong>
      <span className="muted">{children}</span>
    </div>
  );
}

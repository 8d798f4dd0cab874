import type { ReactElement, ReactNode } from 'react';
import { worrying } from '../../src-main/contract/hung/hung.ts';
import { totalsOf } from '../../src-main/contract/leftovers/folding.ts';
import { leakedPtys, poolPercent, usablePool } from '../../src-main/contract/terminals/pool.ts';
import type { Usage } from '../../src-main/contract/terminals/usage.ts';
import { describeBytes } from '../../src-main/contract/text/quantities.ts';
import { useStore } from '../store.ts';

export function Cards({ usage }: { usage: Usage }): ReactElement {
  const { pool, kept_ptys: kept, suspected_leaks: findings } = usage;
  const leaked = leakedPtys(usage);
  const critical = usage.pool_level === 'critical' || usage.pool_level === 'full';
  const hung = useStore((state) => state.snapshot.hung);
  const isCovered = hung !== null && hung.coverage !== 'none';
  return (
    <div className="cards">
      <Card title="Pool" value={pool.used} trouble={critical}>
        {Math.floor(poolPercent(usablePool(usage)))}% of {pool.max}
      </Card>
      <Card title="Leaked" value={leaked} trouble={leaked > 0 && findings.length > 0}>
        {kept > 0 ? `${kept} kept by Honk` : 'open but unused'}
      </Card>
      <Card title="Processes" value={usage.process_count}>
        with terminals
      </Card>
      <Card title="Heavy users" value={usage.heavy_users.length}>
        more than {usage.threshold} each
      </Card>
      <LeftoversCard />
      <Card
        title="Hung apps"
        value={isCovered ? worrying(hung).length : '–'}
        trouble={worrying(hung).length > 0}
      >
        {isCovered ? `of ${hung.watched} watched` : 'not covered'}
      </Card>
    </div>
  );
}

function LeftoversCard(): ReactNode {
  const { leftovers: seen, sections } = useStore((state) => state.snapshot);
  if (!seen) return null;
  const { count, memoryBytes } = totalsOf(seen.leftovers);
  const isTrouble = sections.some(({ view, health }) => view === 'leftovers' && health !== 'ok');
  return (
    <Card title="Leftovers" value={count} trouble={isTrouble && count > 0}>
      {count > 0 ? `holding ${describeBytes(memoryBytes)}` : 'from agents'}
    </Card>
  );
}

function Card(props: {
  title: string;
  value: number | string;
  trouble?: boolean;
  children: ReactNode;
}): ReactElement {
  return (
    <div className="panel card" role="group" aria-label={props.title}>
      <span className="muted">{props.title}</span>
      <strong className={props.trouble ? 'trouble' : undefined}>{props.value}</strong>
      <span className="muted">{props.children}</span>
    </div>
  );
}

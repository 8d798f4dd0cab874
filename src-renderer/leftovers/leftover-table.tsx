import { useMemo, useState, type ReactElement } from 'react';
import { groupBy } from '../../src-main/contract/collections.ts';
import { groupByProject, type Project, type Row } from '../../src-main/contract/leftovers/folding.ts';
import type { Leftover } from '../../src-main/contract/leftovers/leftovers.ts';
import { requestToEnd } from '../../src-main/contract/leftovers/requests.ts';
import { describeHoldings } from '../../src-main/contract/leftovers/wording.ts';
import { processKey, refsOf } from '../../src-main/contract/processes/process.ts';
import { plural } from '../../src-main/contract/text/quantities.ts';
import { request } from '../bridge.ts';
import { FirstFew } from '../components/first-few.tsx';
import { Notice } from '../components/notice.tsx';
import { useAction } from '../queries.ts';
import { askAbout } from '../store.ts';
import { canEnd, canUnkeep, isLoose } from './choices.ts';
import { FigureHeadings } from './figures.tsx';
import { LeftoverRow, type RowActions } from './leftover-row.tsx';
import { moveBetweenRows } from './row-keys.ts';
import { Tick, type Ticks } from './tick.tsx';

/** Each scan draws the rows again, and the chart is below them. The search reaches the rest. */
const MAX_ROWS = 40;

/** `leftovers` are those that the search has found. A tick on any other counts for nothing. */
export function LeftoverTable({ leftovers }: { leftovers: Leftover[] }): ReactElement {
  const ticks = useTicks();
  const keeping = useAction(async ({ chosen, keep }: { chosen: Leftover[]; keep: boolean }) => {
    await request('keepLeftovers', { targets: refsOf(chosen), keep });
    // What was kept a moment ago must not go with the next End.
    ticks.set(chosen, false);
  });
  const actions: RowActions = { ticks, keep: (chosen, keep) => keeping.run({ chosen, keep }) };
  const lines = useMemo(
    () => groupByProject(leftovers).flatMap((project) => project.rows.map((row) => ({ project, row }))),
    [leftovers],
  );
  return (
    <section className="panel holders" aria-label="Leftovers by project">
      <TickedBar leftovers={leftovers} {...actions} />
      {keeping.error && <Notice trouble>That was not saved: {keeping.error}</Notice>}
      <FirstFew items={lines} most={MAX_ROWS} noun="row">
        {(shown) => (
          <table className="plain" onKeyDown={moveBetweenRows}>
            <thead>
              <tr>
                <td className="tick" />
                <th>What, and who left it</th>
                <FigureHeadings />
                <td className="keep" />
                <td className="end" />
              </tr>
            </thead>
            {[...groupBy(shown, ({ project }) => project)].map(([project, some]) => (
              <tbody key={project.project}>
                <ProjectHeading project={project} ticks={ticks} />
                {some.map(({ row }) => (
                  <LeftoverRow key={steadyKey(row)} row={row} {...actions} />
                ))}
              </tbody>
            ))}
          </table>
        )}
      </FirstFew>
    </section>
  );
}

function useTicks(): Ticks {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  function set(leftovers: Leftover[], isTicked: boolean): void {
    const changed = new Set(leftovers.map(processKey));
    setKeys((old) => new Set(isTicked ? [...old, ...changed] : [...old].filter((key) => !changed.has(key))));
  }
  return { keys, set };
}

/** A row's own key changes when it is kept, and its button would lose the focus. */
function steadyKey({ copies }: Row): number {
  return Math.min(...copies.map(({ pid }) => pid));
}

function TickedBar({ leftovers, ticks, keep }: RowActions & { leftovers: Leftover[] }): ReactElement {
  const ticked = leftovers.filter((each) => canEnd(each) && ticks.keys.has(processKey(each)));
  const loose = ticked.filter(isLoose);
  const kept = ticked.filter(canUnkeep);
  const all = leftovers.filter(isLoose);
  const isAnyTicked = ticked.length > 0;
  return (
    <header className="ticked">
      <p>
        <button
          className="link"
          disabled={!isAnyTicked && all.length === 0}
          title="Kept and protected leftovers are not ticked"
          onClick={() => ticks.set(isAnyTicked ? leftovers : all, !isAnyTicked)}
        >
          {isAnyTicked ? 'Untick all' : 'Tick all'}
        </button>{' '}
        <span className="muted" role="status">
          {isAnyTicked && `${plural(ticked.length, 'leftover')} ticked`}
        </span>
      </p>
      {kept.length > 0 && <button onClick={() => keep(kept, false)}>Unkeep ticked</button>}
      <button disabled={loose.length === 0} onClick={() => keep(loose, true)}>
        Keep ticked
      </button>
      <button className="trouble" disabled={!isAnyTicked} onClick={() => askAbout(requestToEnd(ticked))}>
        End ticked…
      </button>
    </header>
  );
}

function ProjectHeading({ project, ticks }: { project: Project; ticks: Ticks }): ReactElement {
  const loose = project.rows.flatMap(({ copies }) => copies.filter(isLoose));
  const verb = project.count === 1 ? 'holds' : 'hold';
  return (
    <tr className="project">
      <td>
        <Tick label={`Tick all in ${project.project}`} leftovers={loose} ticks={ticks} />
      </td>
      <th colSpan={7} scope="rowgroup">
        <strong>{project.project}</strong> {plural(project.count, 'leftover')} {verb}{' '}
        {describeHoldings(project)}
      </th>
    </tr>
  );
}

import type { ReactElement, ReactNode } from 'react';
import { sum, type NonEmpty } from '../../src-main/contract/collections.ts';
import { describeHoldings } from '../../src-main/contract/leftovers/wording.ts';
import { describePids } from '../../src-main/contract/remedies/folding.ts';
import { warningsAbout } from '../../src-main/contract/remedies/plan-wording.ts';
import type { TreeAttempt } from '../../src-main/contract/remedies/result.ts';
import type { Member, TreeTarget } from '../../src-main/contract/remedies/target.ts';
import { notesOnAttempt } from '../../src-main/contract/remedies/wording.ts';
import { FirstFew } from '../components/first-few.tsx';
import { Paragraphs } from '../components/notice.tsx';
import { commonCommand, foldMembers, foldTrees, type TreeItem } from './tree-folding.ts';

/** As many as a person will read before answering. The rest are a click away. */
const MAX_TREES = 8;
const MAX_LINES = 8;
/** In pixels, for each level. Past the deepest, a line would have no room for its command. */
const INDENT = 14;
const DEEPEST = 8;

export function PlannedTrees({ trees }: { trees: TreeTarget[] }): ReactNode {
  const items = trees.map((tree) => ({
    ...tree,
    note: tree.reason,
    warnings: warningsAbout(tree),
    notes: [],
  }));
  return <TreeList items={items} isPlan />;
}

/** Of each tree it lists only the processes that are still there. */
export function EndedTrees({ attempts }: { attempts: TreeAttempt[] }): ReactNode {
  const items = attempts.map((attempt) => ({
    ...attempt,
    members: (attempt.survivors ?? []).map((member) => ({ ...member, depth: 0 })),
    note: attempt.summary,
    warnings: attempt.success ? [] : ['Not all of it has ended.'],
    notes: notesOnAttempt(attempt),
  }));
  return <TreeList items={items} isPlan={false} />;
}

function TreeList({ items, isPlan }: { items: TreeItem[]; isPlan: boolean }): ReactNode {
  if (items.length === 0) return null;
  const rows = foldTrees(items);
  const warnedOf = rows.filter(([first]) => first.warnings.length > 0);
  return (
    <FirstFew items={rows} most={Math.max(MAX_TREES, warnedOf.length)} noun="row">
      {(shown) => (
        <ul className="rows">
          {shown.map((copies) => (
            <TreeRow key={copies[0].pid} copies={copies} isPlan={isPlan} />
          ))}
        </ul>
      )}
    </FirstFew>
  );
}

function TreeRow({ copies, isPlan }: { copies: NonEmpty<TreeItem>; isPlan: boolean }): ReactElement {
  const [{ name, note, place, warnings, notes, members }, ...others] = copies;
  const holdings = describeHoldings({
    ports: [...new Set(copies.flatMap(({ ports }) => ports))],
    memoryBytes: sum(copies, (copy) => copy.memory_bytes),
  });
  const isFolded = others.length > 0;
  return (
    <li>
      <div className="grow">
        <p>
          <strong>{name}</strong> <span className="muted">{describePids(copies)}</span> {note}
        </p>
        {place && <p className="muted">in {place}</p>}
        <Paragraphs texts={warnings} className="trouble" />
        {isFolded && members.length > 0 && (
          <p className="muted">
            {isPlan ? `Together they hold ${holdings}. The first of them is:` : 'Of the first, this is left:'}
          </p>
        )}
        {members.length > 0 && <Members members={members} label={`Processes of ${name}`} />}
        <Paragraphs texts={notes} className="note" />
      </div>
    </li>
  );
}

function Members({ members, label }: { members: Member[]; label: string }): ReactElement {
  return (
    <FirstFew items={foldMembers(members)} most={MAX_LINES} noun="line">
      {(lines) => (
        <ul className="inset members small" aria-label={label}>
          {lines.map((line) => {
            const [{ pid, name, depth }, ...others] = line;
            const command = commonCommand(line);
            return (
              <li
                key={pid}
                className="cut"
                title={command}
                style={{ marginLeft: Math.min(depth, DEEPEST) * INDENT }}
              >
                {name}{' '}
                <span className="muted">
                  PID {pid}
                  {others.length > 0 && ` and ${others.length} more`}
                </span>{' '}
                <span className="command">{command}</span>
              </li>
            );
          })}
        </ul>
      )}
    </FirstFew>
  );
}

import type { ReactNode } from 'react';
import type { Protected } from '../../src-main/contract/settings/editing.ts';
import { plural } from '../../src-main/contract/text/quantities.ts';
import { useScanned } from '../queries.ts';
import { linesOf } from './fields.ts';

/** Each try costs a scan, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 250;
/** About one line. */
const MAX_NAMES = 5;

/** Says what each line of "Never end" matches now, so that one which protects nothing stands out. */
export function ProtectMatches({ text }: { text: string }): ReactNode {
  const lines = [...new Set(linesOf(text))];
  const options = { settleMs: TYPING_PAUSE_MS, enabled: lines.length > 0 };
  const { value: entries = [], error } = useScanned('tryProtectList', lines, options);

  if (error) return <p className="trouble">What these match is unknown: {error}</p>;
  if (entries.length === 0) return null;
  return (
    <ul className="matches" aria-label="What is protected now">
      {entries.map((each) => (
        <li key={each.entry}>
          <code>{each.entry}</code>{' '}
          <span className={each.process_count > 0 ? 'muted' : undefined}>{describe(each)}</span>
        </li>
      ))}
    </ul>
  );
}

function describe({ process_count: count, names }: Protected): string {
  if (count === 0) return 'matches nothing that is running now';
  const more = names.length > MAX_NAMES ? ', …' : '';
  return `matches ${plural(count, 'process')}: ${names.slice(0, MAX_NAMES).join(', ')}${more}`;
}

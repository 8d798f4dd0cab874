import type { ReactElement } from 'react';
import type { TmuxSession } from '../../src-main/contract/remedies/details.ts';
import { describeSession } from '../../src-main/contract/remedies/plan-wording.ts';

interface Props {
  sessions: TmuxSession[];
  /** The ids of those that are to stay. */
  spared: string[];
  onChange(spared: string[]): void;
}

export function SessionTicks({ sessions, spared, onChange }: Props): ReactElement {
  const toggle = (id: string, isTicked: boolean): void =>
    onChange(isTicked ? spared.filter((each) => each !== id) : [...spared, id]);
  const areAllTicked = sessions.every(({ id }) => !spared.includes(id));
  return (
    <fieldset className="ticks">
      <legend>
        Sessions to close{' '}
        <button className="link" onClick={() => onChange(areAllTicked ? sessions.map(({ id }) => id) : [])}>
          {areAllTicked ? 'Untick all' : 'Tick all'}
        </button>
      </legend>
      {sessions.map((session) => (
        <label key={session.id}>
          <input
            type="checkbox"
            checked={!spared.includes(session.id)}
            onChange={({ target }) => toggle(session.id, target.checked)}
          />
          <span className="grow">{session.name}</span>
          <span className="muted">{describeSession(session)}</span>
        </label>
      ))}
    </fieldset>
  );
}

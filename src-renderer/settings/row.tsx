import { useId, type ReactElement, type ReactNode } from 'react';
import type { Value } from '../../src-main/contract/settings/editing.ts';
import { toDraft, type Draft } from './fields.ts';

interface ControlProps {
  saved: Value;
  draft?: Draft;
  /** The file is broken, so what it says here is unknown and must not be edited. */
  isUnknown?: boolean;
  onChange(draft: Draft): void;
}

interface RowProps extends ControlProps {
  label: string;
  hint: string;
  /** What follows from the value as it stands. */
  children?: ReactNode;
}

export function Row({ label, hint, children, ...control }: RowProps): ReactElement {
  const id = useId();
  return (
    <li>
      <div className="grow">
        <label htmlFor={id}>{label}</label>
        <div id={`${id}-hint`} className="hint">
          <p className="muted">{hint}</p>
          {children}
        </div>
      </div>
      <Control id={id} {...control} />
    </li>
  );
}

function Control({
  id,
  saved,
  draft = toDraft(saved),
  isUnknown,
  onChange,
}: ControlProps & { id: string }): ReactElement {
  const common = { id, 'aria-describedby': `${id}-hint`, disabled: isUnknown };
  if (typeof draft === 'boolean') {
    return (
      <input
        {...common}
        type="checkbox"
        checked={draft}
        onChange={({ target }) => onChange(target.checked)}
      />
    );
  }
  if (typeof saved === 'number') {
    return (
      <input
        {...common}
        type="number"
        min={0}
        required
        value={draft}
        onChange={({ target }) => onChange(target.value)}
      />
    );
  }
  return (
    <textarea
      {...common}
      placeholder={isUnknown ? 'Unknown until the file is fixed' : undefined}
      value={draft}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

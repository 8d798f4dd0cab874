import { useId, type ChangeEvent, type ReactElement, type ReactNode } from 'react';
import type { Value } from '../../src-main/contract/settings/editing.ts';
import { Problem } from '../components/notice.tsx';
import { toDraft, type Draft } from './fields.ts';

type TextControl = HTMLInputElement | HTMLTextAreaElement;

interface ControlProps {
  saved: Value;
  draft?: Draft;
  /** The file is broken, so what it says here is unknown and must not be edited. */
  isUnknown?: boolean;
  error?: string;
  onChange(draft: Draft): void;
}

interface RowProps extends ControlProps {
  label: string;
  hint: string;
  /** What follows from the value as it stands. */
  children?: ReactNode;
  isEdited?: boolean;
  /** A button under the control. */
  action?: ReactNode;
}

export function Row({ label, hint, children, action, isEdited, ...control }: RowProps): ReactElement {
  const id = useId();
  return (
    <li>
      <div className="grow">
        <label htmlFor={id}>{label}</label>
        <div id={`${id}-hint`} className="hint">
          <Problem text={control.error} />
          {isEdited && (
            <p className="unsaved">
              Edited, and not in force until you save. For now: {describeValue(control.saved)}.
            </p>
          )}
          <p className="muted">{hint}</p>
          {children}
        </div>
      </div>
      <div className="control">
        <Control id={id} {...control} />
        {action}
      </div>
    </li>
  );
}

function describeValue(value: Value): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  return [value].flat().join(', ') || 'none';
}

function Control(props: ControlProps & { id: string }): ReactElement {
  const { id, saved, draft = toDraft(saved), isUnknown, error, onChange } = props;
  const common = {
    id,
    'aria-describedby': `${id}-hint`,
    'aria-invalid': error !== undefined,
    disabled: isUnknown,
  };
  const unknown = isUnknown ? 'Unknown until the file is fixed' : undefined;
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
  const text = {
    ...common,
    value: draft,
    onChange: (event: ChangeEvent<TextControl>) => onChange(event.target.value),
  };
  if (typeof saved === 'number') {
    return (
      <input
        {...text}
        type="number"
        min={0}
        required
        placeholder={isUnknown ? 'Unknown' : undefined}
        // Over a number that has the focus, the wheel would change it and not scroll.
        onWheel={({ currentTarget }) => currentTarget.blur()}
      />
    );
  }
  if (typeof saved === 'string') {
    return (
      <input
        {...text}
        type="url"
        autoComplete="off"
        placeholder={unknown ?? 'None'}
        // A masked URL can only be replaced.
        onFocus={({ target }) => draft === saved && target.select()}
      />
    );
  }
  return <textarea {...text} placeholder={unknown} />;
}

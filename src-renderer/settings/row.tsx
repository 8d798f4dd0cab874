import { useId, type ChangeEvent, type ReactElement, type ReactNode } from 'react';
import type { Value } from '../../src-main/contract/settings/editing.ts';
import { Problem } from '../components/notice.tsx';
import { toDraft, type Draft } from './fields.ts';

type TextControl = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

interface ControlProps {
  saved: Value;
  draft?: Draft;
  choices?: Record<string, string>;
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
              Edited, and not in force until you save. For now: {describeValue(control)}.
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

function describeValue({ saved, choices }: ControlProps): string {
  if (typeof saved === 'boolean') return saved ? 'on' : 'off';
  return choices?.[String(saved)] ?? ([saved].flat().join(', ') || 'none');
}

function Control(props: ControlProps & { id: string }): ReactElement {
  const { id, saved, draft = toDraft(saved), choices, isUnknown, error, onChange } = props;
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
  if (choices) {
    return (
      <select {...text}>
        {Object.entries(choices).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    );
  }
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
        type="text"
        spellCheck={false}
        autoComplete="off"
        placeholder={unknown ?? 'None'}
        // A masked URL can only be replaced.
        onFocus={({ target }) => draft === saved && target.select()}
      />
    );
  }
  return <textarea {...text} placeholder={unknown} />;
}

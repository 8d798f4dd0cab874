import type { ReactElement } from 'react';
import type { TaskChoices } from '../../../src-main/contract/tasks/tasks.ts';
import { escapeControls } from '../../../src-main/contract/text/display-text.ts';
import { Field } from './field.tsx';
import { splitFlags } from './flags.ts';

// The rows that the form for a new task shares with the one that edits a task.

interface Props {
  value: string;
  onChange(value: string): void;
}

interface ChoiceProps extends Props {
  choices: TaskChoices | undefined;
  isLooking?: boolean;
}

export function BranchField({ choices, isLooking, value, onChange }: ChoiceProps): ReactElement {
  const branches = choices?.branches ?? [];
  // A task's base may have been deleted, and the list must not then pass off another as chosen.
  const listed = value === '' || branches.includes(value) ? branches : [value, ...branches];
  return (
    <Field label="Base branch">
      {(control) => (
        <select
          {...control}
          value={value}
          disabled={!choices}
          onChange={({ target }) => onChange(target.value)}
        >
          {isLooking && <option value="">Looking…</option>}
          {listed.map(option)}
        </select>
      )}
    </Field>
  );
}

export function AgentField({ choices, isLooking, value, onChange }: ChoiceProps): ReactElement {
  const agents = choices?.agents ?? [];
  const installed = agents.filter((agent) => agent.installed).map(({ name }) => name);
  const known = new Set([...agents.map(({ name }) => name), value]);
  const missing = [...known].filter((name) => name !== '' && !installed.includes(name));
  const problem = missing.includes(value)
    ? 'Honk cannot find this agent’s program. Install it, or choose another.'
    : null;
  return (
    <Field label="Agent" problem={problem}>
      {(control) => (
        <select
          {...control}
          value={value}
          disabled={!choices}
          onChange={({ target }) => onChange(target.value)}
        >
          {isLooking && <option value="">Looking…</option>}
          {choices && value === '' && <option value="">Choose an agent</option>}
          {installed.map(option)}
          {missing.length > 0 && <optgroup label="Not installed">{missing.map(option)}</optgroup>}
        </select>
      )}
    </Field>
  );
}

export function FlagsField({ value, onChange }: Props): ReactElement {
  const problem = splitFlags(value) ? null : 'Close the quote, or take away the last backslash.';
  return (
    <Field label="Agent’s flags" problem={problem}>
      {(control) => (
        <input
          {...control}
          value={value}
          placeholder="Optional, for every start"
          onChange={({ target }) => onChange(target.value)}
        />
      )}
    </Field>
  );
}

function option(name: string): ReactElement {
  return (
    <option key={name} value={name}>
      {escapeControls(name)}
    </option>
  );
}

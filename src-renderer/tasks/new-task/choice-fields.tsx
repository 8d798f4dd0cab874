import type { ReactElement, ReactNode } from 'react';
import { describeAgent } from '../../../src-main/contract/tasks/agents.ts';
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

export function BranchField(props: ChoiceProps): ReactElement {
  const { choices, value } = props;
  const branches = choices?.branches ?? [];
  // A task's base may have been deleted, and the list must not then pass off another as chosen.
  const listed = value === '' || branches.includes(value) ? branches : [value, ...branches];
  return (
    <ChoiceField {...props} label="Base branch">
      {listed.map((name) => option(name, name))}
    </ChoiceField>
  );
}

export function AgentField(props: ChoiceProps): ReactElement {
  const { choices, value } = props;
  const agents = choices?.agents ?? [];
  const installed = agents.filter((agent) => agent.installed).map(({ name }) => name);
  const known = new Set([...agents.map(({ name }) => name), value]);
  const missing = [...known].filter((name) => name !== '' && !installed.includes(name));
  const problem = missing.includes(value)
    ? 'Honk cannot find this agent’s program. Install it, or choose another.'
    : null;
  return (
    <ChoiceField {...props} label="Agent" problem={problem}>
      {choices && value === '' && <option value="">Choose an agent</option>}
      {installed.map(agentOption)}
      {missing.length > 0 && <optgroup label="Not installed">{missing.map(agentOption)}</optgroup>}
    </ChoiceField>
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
          placeholder="Optional; passed to the agent at every start"
          onChange={({ target }) => onChange(target.value)}
        />
      )}
    </Field>
  );
}

function ChoiceField({
  label,
  problem,
  choices,
  isLooking,
  value,
  onChange,
  children,
}: ChoiceProps & { label: string; problem?: string | null; children: ReactNode }): ReactElement {
  return (
    <Field label={label} problem={problem}>
      {(control) => (
        <select
          {...control}
          value={value}
          disabled={!choices}
          onChange={({ target }) => onChange(target.value)}
        >
          {isLooking && <option value="">Looking…</option>}
          {children}
        </select>
      )}
    </Field>
  );
}

function agentOption(name: string): ReactElement {
  return option(name, describeAgent(name));
}

function option(name: string, label: string): ReactElement {
  return (
    <option key={name} value={name}>
      {escapeControls(label)}
    </option>
  );
}

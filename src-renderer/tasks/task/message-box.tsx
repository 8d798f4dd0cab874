import type { ReactElement } from 'react';

interface Props {
  value: string;
  onChange(value: string): void;
}

export function MessageBox({ value, onChange }: Props): ReactElement {
  return (
    <textarea
      className="message-box"
      aria-label="Commit message"
      aria-invalid={value.trim() === ''}
      placeholder="A commit needs a message"
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

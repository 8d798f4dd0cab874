import type { ReactElement } from 'react';
import type { ProcessRef } from '../../src-main/contract/processes/process.ts';
import { TextDialog } from '../components/text-dialog.tsx';
import { useOnce } from '../queries.ts';

interface Props {
  subject: ProcessRef;
  onClose(): void;
}

export function BugReportDialog({ subject: { pid, start_id }, onClose }: Props): ReactElement {
  const { value: report, error } = useOnce('bugReport', { pid, start_id });
  return (
    <TextDialog
      title={report ? `Bug report for the makers of ${report.name}` : 'Bug report'}
      text={report?.markdown}
      error={error}
      loading="Gathering the facts…"
      copied="Copied as Markdown."
      onClose={onClose}
    >
      Your home folder is masked, and the command has none of its values. Read it before you post it.
    </TextDialog>
  );
}

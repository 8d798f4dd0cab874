import type { ReactElement, ReactNode } from 'react';
import type { DiagnosisRef } from '../../src-main/contract/hung/hung.ts';
import { describeDateTime } from '../../src-main/contract/text/quantities.ts';
import { TextDialog } from '../components/text-dialog.tsx';
import { useOnce } from '../queries.ts';

interface LinksProps {
  diagnoses: DiagnosisRef[];
  onOpen(diagnosis: DiagnosisRef): void;
}

export function DiagnosisLinks({ diagnoses, onOpen }: LinksProps): ReactNode {
  if (diagnoses.length === 0) return null;
  return (
    <p className="links">
      {diagnoses.map((each) => (
        <button key={each.time} className="link" onClick={() => onOpen(each)}>
          Diagnosis of {describeDateTime(each.time)}
        </button>
      ))}
    </p>
  );
}

interface DialogProps {
  diagnosis: DiagnosisRef;
  onClose(): void;
}

export function DiagnosisDialog({ diagnosis, onClose }: DialogProps): ReactElement {
  const { value, error } = useOnce('diagnosis', diagnosis);
  return (
    <TextDialog
      title={`Diagnosis of PID ${diagnosis.pid}`}
      conclusion={value?.conclusion}
      text={value?.text}
      error={error}
      loading="Reading it…"
      copied="Copied."
      isTabular
      onClose={onClose}
    >
      The details below are for the app’s developers. Saved as <code>{value?.file}</code>
    </TextDialog>
  );
}

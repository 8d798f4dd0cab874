import { useId, type ReactElement, type ReactNode } from 'react';
import { Problem } from '../../components/notice.tsx';

interface ControlProps {
  id: string;
  'aria-invalid': boolean;
  'aria-describedby': string | undefined;
}

interface Props {
  label: string;
  problem?: string | null;
  children(control: ControlProps): ReactNode;
}

/** A row of the form, with what is wrong with it underneath. */
export function Field({ label, problem, children }: Props): ReactElement {
  const id = useId();
  const problemId = useId();
  return (
    <>
      <label htmlFor={id}>{label}</label>
      <div>
        {children({
          id,
          'aria-invalid': Boolean(problem),
          'aria-describedby': problem ? problemId : undefined,
        })}
      </div>
      <Problem id={problemId} text={problem} />
    </>
  );
}

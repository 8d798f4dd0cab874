import { useEffect, useId, useRef, type ReactElement, type ReactNode } from 'react';

interface Props {
  title: string;
  onClose(): void;
  /** Something is under way whose result must be seen, so Escape does not close it. */
  isBusy?: boolean;
  children: ReactNode;
}

/** The browser's modal dialog, which traps the focus and closes on Escape. */
export function Dialog({ title, onClose, isBusy, children }: Props): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => opener?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      onClose={onClose}
      // Refusing the `cancel` event would not do: the browser heeds that only for the first Escape.
      closedby={isBusy ? 'none' : 'closerequest'}
    >
      <h2 id={titleId}>{title}</h2>
      {children}
    </dialog>
  );
}

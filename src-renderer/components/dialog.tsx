import { useEffect, useId, useRef, type MouseEvent, type ReactElement, type ReactNode } from 'react';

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
      onCancel={(event) => {
        if (isBusy) event.preventDefault();
      }}
      onClickCapture={ignoreRepeatedClick}
    >
      <h2 id={titleId}>{title}</h2>
      {children}
    </dialog>
  );
}

/** The second half of a double-click would land on whichever button has come under the pointer since the first. */
function ignoreRepeatedClick(event: MouseEvent): void {
  const isOnButton = event.target instanceof Element && event.target.closest('button') !== null;
  if (event.detail <= 1 || !isOnButton) return;
  event.preventDefault();
  event.stopPropagation();
}

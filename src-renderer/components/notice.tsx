import type { ReactElement, ReactNode } from 'react';

export function Notice({ trouble, children }: { trouble?: boolean; children: ReactNode }): ReactElement {
  return (
    <p className={trouble ? 'notice trouble' : 'notice'} role={trouble ? 'alert' : 'status'}>
      {children}
    </p>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactElement {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
    </div>
  );
}

export function Paragraphs({ texts = [], className }: { texts?: string[]; className?: string }): ReactNode {
  return texts.map((text) => (
    <p key={text} className={className}>
      {text}
    </p>
  ));
}

/** What is wrong with a field or a button, beside it. */
export function Problem({ text, id }: { text?: string | null; id?: string }): ReactNode {
  return (
    text && (
      <p id={id} className="hint trouble" role="alert">
        {text}
      </p>
    )
  );
}

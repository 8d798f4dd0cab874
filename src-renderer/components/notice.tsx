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
      {children && <p>{children}</p>}
    </div>
  );
}

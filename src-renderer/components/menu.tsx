import { useId, useRef, type KeyboardEvent, type ReactElement } from 'react';

export interface MenuItem {
  label: string;
  /** What choosing it does, where the label cannot say. */
  hint?: string;
  isGrave?: boolean;
  /** Why it cannot be chosen. */
  obstacle?: string | null;
  choose(): void;
}

/** The browser's popover, which closes on Escape or a click elsewhere and gives the focus back. */
export function Menu({ label, items }: { label: string; items: MenuItem[] }): ReactElement {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const entries = (): HTMLElement[] => [...(menu.current?.querySelectorAll('button') ?? [])];

  function move(event: KeyboardEvent): void {
    const step = Number(event.key === 'ArrowDown') - Number(event.key === 'ArrowUp');
    if (step === 0) return;
    event.preventDefault();
    const all = entries();
    const position = all.indexOf(document.activeElement as HTMLElement);
    all.at((position + step) % all.length)?.focus();
  }

  function choose(item: MenuItem): void {
    if (item.obstacle) return;
    menu.current?.hidePopover();
    item.choose();
  }

  return (
    <>
      <button
        className="menu-button"
        aria-label={label}
        title={label}
        aria-haspopup="menu"
        popoverTarget={id}
      >
        ⋯
      </button>
      <div
        id={id}
        ref={menu}
        className="menu"
        role="menu"
        aria-label={label}
        popover="auto"
        onKeyDown={move}
        onToggle={({ newState }) => newState === 'open' && entries()[0]?.focus()}
      >
        {items.map((item) => (
          <button
            key={item.label}
            role="menuitem"
            className={item.isGrave && !item.obstacle ? 'trouble' : undefined}
            aria-disabled={Boolean(item.obstacle)}
            onClick={() => choose(item)}
          >
            {item.label}
            {item.hint && <small className="muted">{item.hint}</small>}
            {item.obstacle && <small>Not available, since {item.obstacle}.</small>}
          </button>
        ))}
      </div>
    </>
  );
}

import type { ReactElement, ReactNode } from 'react';
import type { Loaded } from '../queries.ts';
import { Empty, Notice } from './notice.tsx';

interface Props<Item> {
  label: string;
  loaded: Loaded<Item[]>;
  empty: [title: string, explanation: string];
  children(item: Item, index: number): ReactNode;
}

/** A panel of rows, with its loading, empty and error states. */
export function Listing<Item>({ label, loaded, empty, children }: Props<Item>): ReactElement {
  const { value, error } = loaded;
  if (error) return <Notice trouble>{error} Honk tries again at the next scan.</Notice>;
  return (
    <section className="panel" aria-label={label} tabIndex={0}>
      {!value && <Empty title="Loading…" />}
      {value?.length === 0 && <Empty title={empty[0]}>{empty[1]}</Empty>}
      <ul className="rows">{value?.map(children)}</ul>
    </section>
  );
}

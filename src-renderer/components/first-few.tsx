import { useState, type ReactElement, type ReactNode } from 'react';
import { plural } from '../../src-main/contract/text/quantities.ts';

interface Props<Item> {
  items: Item[];
  most: number;
  /** What one item is called, as in "Show 12 more rows". */
  noun: string;
  children(shown: Item[]): ReactNode;
}

/** The start of a list that may be very long, and a button for the rest. */
export function FirstFew<Item>({ items, most, noun, children }: Props<Item>): ReactElement {
  const [isWhole, setIsWhole] = useState(false);
  const isLong = items.length > most;
  return (
    <>
      {children(isWhole ? items : items.slice(0, most))}
      {isLong && (
        <p className="more">
          <button className="link" onClick={() => setIsWhole(!isWhole)}>
            {isWhole ? 'Show fewer' : `Show ${plural(items.length - most, `more ${noun}`)}`}
          </button>
        </p>
      )}
    </>
  );
}

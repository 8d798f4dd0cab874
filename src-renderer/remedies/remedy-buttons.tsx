import type { ReactElement } from 'react';
import type { CleanAll } from '../../src-main/contract/monitor/findings.ts';
import type { ProcessRef } from '../../src-main/contract/processes/process.ts';
import { primaryChoice, type Choice } from '../../src-main/contract/remedies/choices.ts';
import { Menu, type MenuItem } from '../components/menu.tsx';
import { askAbout, reportOn } from '../store.ts';

interface Props {
  choices: Choice[];
  name: string;
  /** The process to offer a bug report on. */
  leaker?: ProcessRef;
  /** What the menu begins with. */
  extras?: MenuItem[];
}

/** One button for the gentlest remedy that is available, and a menu of the others. */
export function RemedyButtons({ choices, name, leaker, extras = [] }: Props): ReactElement {
  const primary = primaryChoice(choices);
  const items = [...extras, ...choices.filter((each) => each !== primary).map(toItem)];
  if (leaker) items.push({ label: 'Copy a bug report…', choose: () => reportOn(leaker) });
  return (
    <>
      {primary && (
        <button className={primary.isGrave ? 'trouble' : 'primary'} onClick={() => askAbout(primary.request)}>
          {primary.label}
        </button>
      )}
      {items.length > 0 && <Menu label={`More for ${name}`} items={items} />}
    </>
  );
}

export function CleanAllButton({ request, effect, of }: CleanAll & { of: string }): ReactElement {
  return (
    <button aria-description={of} onClick={() => askAbout(request)}>
      Clean all: {effect}…
    </button>
  );
}

function toItem({ request, ...item }: Choice): MenuItem {
  return { ...item, choose: () => askAbout(request) };
}

import type { ReactElement } from 'react';
import { primaryChoice, type Choice } from '../../src-main/contract/remedies/choices.ts';
import type { ProcessReport } from '../../src-main/contract/terminals/usage.ts';
import { Menu, type MenuItem } from '../components/menu.tsx';
import { askAbout, reportOn } from '../store.ts';

interface Props {
  choices: Choice[];
  subject: ProcessReport;
  isLeaker: boolean;
}

/** One button for the gentlest remedy that is available, and a menu of the others. */
export function RemedyButtons({ choices, subject, isLeaker }: Props): ReactElement {
  const primary = primaryChoice(choices);
  const items = choices.filter((each) => each !== primary).map(toItem);
  if (isLeaker && subject.pty_count > 0) {
    items.push({ label: 'Copy a bug report…', choose: () => reportOn(subject) });
  }
  return (
    <>
      {primary && (
        <button
          className={isGrave(primary) ? 'trouble' : 'primary'}
          onClick={() => askAbout(primary.request)}
        >
          {primary.label}
        </button>
      )}
      {items.length > 0 && <Menu label={`More for ${subject.name}`} items={items} />}
    </>
  );
}

function toItem(choice: Choice): MenuItem {
  const { label, obstacle, request } = choice;
  return { label, obstacle, isGrave: isGrave(choice), choose: () => askAbout(request) };
}

function isGrave({ request }: Choice): boolean {
  return request.remedy !== 'release';
}

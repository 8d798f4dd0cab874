import { useState, type ReactElement } from 'react';
import type { Edit } from '../../src-main/contract/settings/editing.ts';
import { request } from '../bridge.ts';
import { Notice } from '../components/notice.tsx';
import { useAction } from '../queries.ts';

interface Props {
  /** What turns it on. */
  edit: Edit;
  label: string;
  whenOff: string;
  whenOn: string;
}

/** Offers to have Honk do by itself what a person has just done, and to undo that. */
export function SettingOffer({ edit, label, whenOff, whenOn }: Props): ReactElement {
  const [isOn, setIsOn] = useState(false);
  const action = useAction(toggle);

  async function toggle(): Promise<void> {
    await request('saveSettings', [isOn ? { ...edit, from: edit.to, to: edit.from } : edit]);
    setIsOn(!isOn);
  }

  return (
    <>
      <div className="notice offer">
        <p className="grow">{isOn ? whenOn : whenOff}</p>
        <button onClick={() => action.run()}>{isOn ? 'Turn that off' : label}</button>
      </div>
      {action.error && <Notice trouble>Nothing was saved. {action.error}</Notice>}
    </>
  );
}

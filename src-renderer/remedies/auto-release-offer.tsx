import { useState, type ReactNode } from 'react';
import { request } from '../bridge.ts';
import { Notice } from '../components/notice.tsx';
import { useAction, useOnce } from '../queries.ts';

/** Puts one program into `pty.auto_release`, and takes it out again. */
export function AutoReleaseOffer({ name }: { name: string }): ReactNode {
  const { value: page } = useOnce('settings');
  const [isOn, setIsOn] = useState(false);
  const action = useAction(toggle);
  if (!page || page.problem || page.settings.pty.auto_release.includes(name)) return null;

  async function toggle(): Promise<void> {
    const [from, to] = isOn ? [[name], []] : [[], [name]];
    await request('saveSettings', [{ table: 'pty', key: 'auto_release', from, to }]);
    setIsOn(!isOn);
  }

  return (
    <>
      <div className="notice offer">
        <p className="grow">
          {isOn
            ? `Honk now does this whenever ${name} leaks, without asking. Settings lists such programs.`
            : 'Honk can do this whenever it leaks again.'}
        </p>
        <button onClick={() => action.run()}>{isOn ? 'Undo' : `Do this by itself for ${name}`}</button>
      </div>
      {action.error && <Notice trouble>Nothing was saved. {action.error}</Notice>}
    </>
  );
}

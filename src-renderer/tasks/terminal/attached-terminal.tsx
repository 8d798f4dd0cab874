import { useEffect, useEffectEvent, useRef, type ReactElement } from 'react';
import { addressOf } from '../../../src-main/contract/tasks/requests.ts';
import type { TaskSummary } from '../../../src-main/contract/tasks/tasks.ts';
import { connect, type Listener, type Manner } from './connect.ts';

interface Props extends Listener {
  task: TaskSummary;
  /** Each new object attaches anew. */
  manner: Manner;
}

export function AttachedTerminal({ task, manner, ...listener }: Props): ReactElement {
  const { project_root: root, id, slug } = task;
  const element = useRef<HTMLDivElement>(null);
  const onDetached = useEffectEvent(listener.onDetached);
  const onClosed = useEffectEvent(listener.onClosed);
  useEffect(() => {
    const params = { ...addressOf({ project_root: root, id, slug }), ...manner };
    return connect(element.current as HTMLElement, params, {
      onDetached: (why) => onDetached(why),
      onClosed: () => onClosed(),
    });
  }, [root, id, slug, manner]);
  return (
    <div className={manner.watch ? 'terminal-frame still' : 'terminal-frame'}>
      <div ref={element} />
    </div>
  );
}

import type { ReactElement, ReactNode } from 'react';
import type { WebhookStatus as Status } from '../../src-main/contract/monitor/integrations.ts';
import { describeDateTime, plural } from '../../src-main/contract/text/quantities.ts';
import { request } from '../bridge.ts';
import { Problem } from '../components/notice.tsx';
import { useAction } from '../queries.ts';
import { useStore } from '../store.ts';
import { useDrafts } from './drafts.ts';
import { idOf, WEBHOOK, WEBHOOK_FORMAT } from './fields.ts';
import { save } from './saving.ts';

const WEBHOOK_FIELDS = [WEBHOOK, WEBHOOK_FORMAT];
const STATSD_STATES = {
  off: 'Off.',
  untried: 'On. Nothing has been sent yet.',
  sending: 'Sending. StatsD never confirms what arrives.',
};

export function WebhookStatus(): ReactElement {
  const status = useStore(({ snapshot }) => snapshot.integrations.webhook);
  const sentences = [
    describeLatestPost(status),
    status.waiting > 0 && `Waiting to be sent: ${plural(status.waiting, 'alert')}.`,
    status.lost > 0 && `${plural(status.lost, 'alert')} never arrived.`,
  ];
  return <LiveStatus isTrouble={status.state === 'failed'} text={sentences.filter(Boolean).join(' ')} />;
}

export function MetricsStatus(): ReactElement {
  const { state, port, problem } = useStore(({ snapshot }) => snapshot.integrations.metrics);
  const normal = state === 'serving' ? `Serving http://127.0.0.1:${port}/metrics` : 'Off.';
  return <LiveStatus isTrouble={problem !== null} text={problem ?? normal} />;
}

export function StatsdStatus(): ReactElement {
  const { state, problem } = useStore(({ snapshot }) => snapshot.integrations.statsd);
  const text = state === 'failed' ? (problem ?? '') : STATSD_STATES[state];
  return <LiveStatus isTrouble={state === 'failed'} text={text} />;
}

/** The result shows in the webhook's status. */
export function TestButton({ onRefused }: { onRefused(): void }): ReactNode {
  const isOn = useStore(({ snapshot }) => snapshot.integrations.webhook.state !== 'off');
  const draft = useDrafts(({ pending }) => pending[idOf(WEBHOOK)]?.draft);
  const test = useAction(() => request('testWebhook'));
  const isEdited = useDrafts(({ pending }) => WEBHOOK_FIELDS.some((field) => idOf(field) in pending));
  const hasUrl = draft === undefined ? isOn : draft !== '';

  async function send(): Promise<void> {
    if (test.isWorking) return;
    test.reset();
    // Only its own fields: an old draft elsewhere could turn on auto-kill.
    if (isEdited && !(await save(WEBHOOK_FIELDS))) return onRefused();
    test.run();
  }

  const label = isEdited ? 'Save and send a test' : 'Send a test';
  return (
    <>
      <button type="button" disabled={!hasUrl} onClick={() => void send()}>
        {test.isWorking ? 'Sending…' : label}
      </button>
      <Problem text={test.error} />
    </>
  );
}

function LiveStatus({ isTrouble, text }: { isTrouble: boolean; text: string }): ReactElement {
  return (
    <p className={isTrouble ? 'trouble' : undefined} aria-live="polite">
      {forTheForm(text)}
    </p>
  );
}

/** A problem names its key in the file. Here the field is right beside it. */
function forTheForm(text: string): string {
  return text
    .replace('integrations.webhook_url', 'the URL')
    .replace('integrations.webhook_format', 'the format')
    .replace('integrations.metrics_port', 'port')
    .replace('integrations.statsd_address', 'the address');
}

function describeLatestPost({ state, posted_at: postedAt, problem }: Status): string {
  if (state === 'off') return 'Off.';
  if (postedAt === null) return 'On. No post has been tried yet.';
  const time = describeDateTime(postedAt);
  return problem ? `${problem} Last tried ${time}.` : `Delivered ${time}.`;
}

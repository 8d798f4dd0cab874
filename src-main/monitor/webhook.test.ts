import { expect } from 'vitest';
import { serveOnLoopback } from '../../e2e/support/loopback.ts';
import { liveTest as test } from '../testing/live.ts';
import { Webhook } from './webhook.ts';

test('a server that never answers gets three attempts, and its URL stays secret', async ({ scene }) => {
  const server = await serveOnLoopback(scene, () => {});
  const webhook = new Webhook(300);
  await webhook.post(`${server.url}/s3cret`, { title: '<!channel> & co', body: 'b' });
  expect(server.bodies).toEqual(Array(3).fill({ text: '&lt;!channel&gt; &amp; co\nb', mrkdwn: false }));
  expect(webhook.warning).toMatch(/^The webhook failed \(TimeoutError\)/);
  expect(webhook.warning).not.toContain('s3cret');
});

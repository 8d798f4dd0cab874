import { expect } from 'vitest';
import { serveOnLoopback } from '../../../e2e/support/loopback.ts';
import { liveTest as test } from '../../testing/live.ts';
import { Webhook } from './webhook.ts';

test('a server that never answers gets three attempts, and its URL stays secret', async ({ scene }) => {
  const server = await serveOnLoopback(scene, () => {});
  const webhook = new Webhook(() => {}, { tryMs: 300 });
  webhook.aimAt(`${server.url}/s3cret`);
  webhook.post({ title: '<!channel> & co', body: 'b' });
  await expect.poll(() => webhook.status.state, { timeout: 10_000 }).toBe('failed');
  expect(server.bodies).toEqual(Array(3).fill({ text: '&lt;!channel&gt; &amp; co\nb', mrkdwn: false }));
  expect(webhook.warnings[0]).toMatch(/^The webhook failed \(TimeoutError\)/);
  expect(webhook.warnings[0]).not.toContain('s3cret');
});

import { beforeEach, expect } from 'vitest';
import { freePort, serveOnLoopback } from '../../../../e2e/support/loopback.ts';
import { logTo } from '../../../system/log.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { describeFailure } from './webhook-failure.ts';
import { Webhook } from './webhook.ts';

let logged;
beforeEach(() => {
  logged = [];
  logTo((line) => logged.push(line));
});

const answer = (status) => (response) => response.writeHead(status).end();
const titlesAt = ({ bodies }) => bodies.map(({ text }) => text.split('\n')[0]);
const settled = (webhook) => expect.poll(() => webhook.status.waiting, { timeout: 10_000 }).toBe(0);

function posting(url, titles, limits) {
  const webhook = new Webhook(() => {}, limits);
  webhook.aimAt(url);
  for (const title of titles) webhook.post({ title, body: 'b' });
  return webhook;
}

test('a server that never answers gets three attempts a round, and its URL stays secret', async ({
  scene,
}) => {
  const server = await serveOnLoopback(scene, () => {});
  const webhook = posting(`${server.url}/s3cret`, ['<!channel> & co'], { tryMs: 300, keepTryingMs: 0 });
  await settled(webhook);
  expect(server.bodies).toEqual(Array(3).fill({ text: '&lt;!channel&gt; &amp; co\nb', mrkdwn: false }));
  expect(webhook.warnings).toEqual(['The webhook failed (TimeoutError). Its server did not answer in time.']);
  expect(logged).toEqual([expect.stringContaining('did not reach the webhook')]);
  expect(JSON.stringify([logged, webhook.status])).not.toContain('s3cret');
});

test('alerts outlast an outage, in order', async ({ scene }) => {
  const server = await serveOnLoopback(scene, (response, attempt) =>
    answer(attempt <= 4 ? 503 : 200)(response),
  );
  const webhook = posting(server.url, ['a', 'b'], { restMs: 10 });
  await settled(webhook);
  expect(titlesAt(server)).toEqual(['a', 'a', 'a', 'a', 'a', 'b']);
  expect([webhook.status.lost, webhook.warnings]).toEqual([0, []]);
});

test('a burst arrives whole and in order, even if Honk stops at once', async ({ scene }) => {
  const server = await serveOnLoopback(scene, answer(200));
  const titles = Array.from({ length: 15 }, (_, index) => `alert ${index}`);
  await posting(server.url, titles, { stopMs: 20_000 }).stop();
  expect(titlesAt(server)).toEqual(titles);
  expect(logged).toEqual([]);
});

test('a full queue drops its oldest, and says so though the rest arrive', async ({ scene }) => {
  const server = await serveOnLoopback(scene, answer(200));
  const webhook = posting(server.url, ['a', 'b', 'c', 'd', 'e'], { waiting: 3 });
  await settled(webhook);
  expect(titlesAt(server)).toEqual(['a', 'd', 'e']);
  expect(webhook.status).toMatchObject({ state: 'delivered', lost: 2 });
  expect(webhook.warnings).toEqual([expect.stringContaining('2 alerts never reached')]);
  expect(logged).toEqual([expect.stringMatching(/^"b" did not/), expect.stringMatching(/^"c" did not/)]);
});

test('stopping does not wait long for a server that hangs, and logs what is left', async ({ scene }) => {
  const server = await serveOnLoopback(scene, () => {});
  await posting(server.url, ['a', 'b'], { stopMs: 50, tryMs: 600_000 }).stop();
  expect(logged).toEqual(['a', 'b'].map((title) => expect.stringMatching(`^"${title}".*Honk stopped`)));
});

test('a user and password go as Basic auth', async ({ scene }) => {
  const seen = [];
  const server = await serveOnLoopback(scene, (response) => {
    seen.push([response.req.url, response.req.headers.authorization]);
    response.end();
  });
  await settled(posting(`http://me:p%40ss:é%@127.0.0.1:${server.port}/hook?x=1`, ['a']));
  expect(seen).toEqual([['/hook?x=1', `Basic ${Buffer.from('me:p@ss:é%').toString('base64')}`]]);
});

test('a failure goes with its URL, and waiting alerts go to the new one', async ({ scene }) => {
  const refusing = await serveOnLoopback(scene, answer(404));
  const hanging = await serveOnLoopback(scene, () => {});
  const healthy = await serveOnLoopback(scene, answer(200));
  for (const next of ['', hanging.url]) {
    const webhook = posting(refusing.url, ['a']);
    await settled(webhook);
    expect(webhook.warnings).toEqual([expect.stringMatching(/HTTP 404.*webhook_url/)]);
    webhook.aimAt(next);
    expect(webhook.warnings).toEqual([]);
  }

  const webhook = posting(hanging.url, ['a', 'b']);
  await expect.poll(() => hanging.bodies).toHaveLength(1);
  webhook.aimAt(healthy.url);
  await settled(webhook);
  expect(titlesAt(healthy)).toEqual(['a', 'b']);
  expect(webhook.status).toMatchObject({ state: 'delivered', lost: 0 });
});

test('the URL is blamed only where it may be at fault', async ({ scene }) => {
  const failureAt = async (url) => {
    const webhook = posting(url, []);
    await webhook.test();
    return webhook.status.problem;
  };
  const serving = async (status) => (await serveOnLoopback(scene, answer(status))).url;
  expect(await failureAt(await serving(503))).toBe('The webhook failed (HTTP 503). Its server has a fault.');
  expect(await failureAt(await serving(429))).not.toContain('webhook_url');
  expect(await failureAt(await serving(302))).toMatch(/redirects.*webhook_url/);
  expect(await failureAt((await serving(200)).replace('http', 'https'))).toContain('No secure connection');
  expect(await failureAt(`http://127.0.0.1:${await freePort(scene)}`)).toContain('Nothing listens');
  for (const code of ['ERR_MODULE_NOT_FOUND', 'EMFILE', 'ENETUNREACH', undefined]) {
    const failure = Object.assign(new Error('http://host/s3cret'), { code });
    expect(describeFailure(failure)).not.toMatch(/webhook_url|s3cret/);
  }
});

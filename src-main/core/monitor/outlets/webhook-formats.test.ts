import { expect } from 'vitest';
import { serveOnLoopback } from '../../../../e2e/support/loopback.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { composePost } from './webhook-formats.ts';
import { Webhook } from './webhook.ts';

const DISCORD = '/api/webhooks/123456789012345678/a-token_';
const compose = (url, message, format = 'auto') =>
  composePost(new URL(url), format, { title: 't', body: 'b', ...message });
const titleOf = (headers) => Buffer.from(headers['x-title'].split('?')[3], 'base64').toString();

/** Returns the one request that arrives. */
async function post(scene, path, format, message) {
  let request;
  const server = await serveOnLoopback(scene, (response) => {
    request = response.req;
    response.end();
  });
  const webhook = new Webhook(() => {});
  webhook.aimAt(`HTTP://:token@127.0.0.1:${server.port}${path}`, format);
  webhook.post(message);
  await expect.poll(() => webhook.status.state).toBe('delivered');
  return { url: request.url, headers: request.headers, body: server.bodies[0] };
}

test.for([
  [`https://discord.com${DISCORD}`, 'content'],
  ['https://canary.discordapp.com/api/v10/webhooks/1/x', 'content'],
  [`https://proxy.example${DISCORD}`, 'content'],
  ['https://ntfy.sh/topic', 'b'],
  ['http://ntfy.home.example:2586/topic', 'b'],
  ['https://ntfy.sh/topic?tpl=1&m={{.text}}', 'text'],
  ['https://hooks.slack.com/services/T/B/x', 'text'],
  ['https://mine.example/api/webhooks/7/x', 'text'],
  ['https://notdiscord.com/ntfy', 'text'],
])('the format of %s is known from the URL', ([url, firstWord]) => {
  expect(/\w+/.exec(compose(url).body)[0]).toBe(firstWord);
});

test('Discord gets text that can mention nobody and is no markup, even by its URL for Slack', async ({
  scene,
}) => {
  const body = '# <@1> [a](https://b.example) `c` ||d|| \\\n- __e__\n1. Run: honk clean --pid 4';
  expect(
    await post(scene, `${DISCORD}/slack?thread_id=9`, 'auto', { title: '@everyone **', body }),
  ).toMatchObject({
    url: `${DISCORD}?thread_id=9&wait=true`,
    body: {
      content: [
        String.raw`**\@everyone \*\***`,
        '\\# \\<\\@1> \\[a](https\\://b.example) \\`c\\` \\|\\|d\\|\\| \\\\',
        String.raw`\- \_\_e\_\_`,
        String.raw`1\. Run: honk clean --pid 4`,
      ].join('\n'),
      allowed_mentions: { parse: [] },
    },
  });
});

test('an ntfy of one’s own gets plain text, and a title that can add no header', async ({ scene }) => {
  const title = 'größe 🪿\r\nX-Email: a@b.example';
  const { headers, body } = await post(scene, '/topic', 'ntfy', {
    title,
    body: '<b> & c',
    level: 'critical',
  });
  expect([titleOf(headers), body]).toEqual([title, '<b> & c']);
  expect(headers).toMatchObject({ 'x-priority': 'high', authorization: `Basic ${btoa(':token')}` });
  expect(headers).not.toHaveProperty('x-email');
});

test('only a critical alert is urgent, and not against the URL', () => {
  expect(compose('https://ntfy.sh/t', { level: 'warning' }).headers).not.toHaveProperty('x-priority');
  expect(compose('https://ntfy.sh/t?p=1', { level: 'critical' }).headers).not.toHaveProperty('x-priority');
});

test.for(['*', '🪿'])('a long alert of %s is cut to what each takes, between characters', (character) => {
  const message = { title: character.repeat(5000), body: character.repeat(5000) };
  const { content } = JSON.parse(compose(`https://discord.com${DISCORD}`, message).body);
  expect(content.length).toBeLessThanOrEqual(2000);
  const { headers, body } = compose('https://ntfy.sh/t', message);
  expect(Buffer.byteLength(body)).toBeLessThan(4096);
  for (const text of [content, body, titleOf(headers)]) {
    expect([text.isWellFormed(), text.at(-1)]).toEqual([true, '…']);
  }
});

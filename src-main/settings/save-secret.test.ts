import { readFileSync, statSync } from 'node:fs';
import { expect } from 'vitest';
import { maskUrl } from '../contract/settings/editing.ts';
import { liveTest as test } from '../testing/live.ts';
import { loadSettings } from './load.ts';
import { save } from './save.ts';
import { webhookStamp } from './webhook-stamp.ts';

const URL = 'https://hooks.example.invalid';

test('a URL that has changed behind its mask is not overwritten, and a new one makes the file private', ({
  scene,
}) => {
  const put = (secret) => scene.settings(`[integrations]\nwebhook_url = "${URL}/${secret}"`);
  const stamp = () => webhookStamp(loadSettings().settings);
  const edit = {
    table: 'integrations',
    key: 'webhook_url',
    from: maskUrl(`${URL}/first`),
    to: `${URL}/mine`,
  };
  put('first');
  const seen = stamp();
  put('second');
  expect(save([{ ...edit, stamp: seen }])).toHaveLength(1);
  expect(readFileSync(scene.config, 'utf8')).toContain('/second');

  expect(save([{ ...edit, stamp: stamp() }])).toEqual([]);
  expect(readFileSync(scene.config, 'utf8')).toContain('/mine');
  expect(statSync(scene.config).mode & 0o777).toBe(0o600);
});

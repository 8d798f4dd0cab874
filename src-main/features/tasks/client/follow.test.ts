import { once } from 'node:events';
import { expect, vi } from 'vitest';
import { createRpcServer } from '../../../system/rpc-server.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Follower } from './follow.ts';

const FAILED = { status: 'failed', attention: null, exit_code: 1, project_root: '/shop', is_seen: false };

async function serveAsHost(scene, pid, tasks) {
  const socket = `${scene.home}/agency.sock`;
  const notices = [];
  const fail = (task, fields = FAILED) => notices.push({ revision: notices.length + 1, task, ...fields });
  for (const task of tasks) fail(task);
  const server = createRpcServer({
    'daemon.status': () => ({ version: '0.1.0', pid, socket_path: socket }),
    'host.changes': ({ after }) => ({ revision: notices.length, notices: notices.slice(after ?? Infinity) }),
  });
  await once(server.listen(socket), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve));
  scene.onClose(close);
  return { fail, close };
}

function follow(scene) {
  vi.stubEnv('AGENCY_SOCKET', `${scene.home}/agency.sock`);
  const heard = [];
  const onChange = vi.fn();
  const follower = new Follower({ onNotice: (notice) => heard.push(notice), onChange });
  return { heard, onChange, step: () => follower.takeStep(), names: () => heard.map(({ task }) => task) };
}

test('a host is heard, and what it said before the first look is no news', async ({ scene }) => {
  const host = await serveAsHost(scene, 100, ['1-old']);
  const { heard, step } = follow(scene);
  await step();
  host.fail('2-new');
  await step();
  await step();
  expect(heard).toEqual([{ revision: 2, task: '2-new', ...FAILED }]);
});

test('a notice in an older form is dropped, and still counts as a change', async ({ scene }) => {
  const host = await serveAsHost(scene, 100, []);
  const { heard, onChange, step } = follow(scene);
  await step();
  onChange.mockClear();
  host.fail('1-old', { status: 'failed' });
  await step();
  expect([heard, onChange.mock.calls.length]).toEqual([[], 1]);
});

test('each host that starts later is heard from its beginning', async ({ scene }) => {
  const { names, step } = follow(scene);
  await step();
  const first = await serveAsHost(scene, 100, ['1-a', '2-b']);
  await step();
  await first.close();
  await serveAsHost(scene, 101, ['3-c']);
  await step();
  expect(names()).toEqual(['1-a', '2-b', '3-c']);
});

test('a host that goes is one change', async ({ scene }) => {
  const host = await serveAsHost(scene, 100, []);
  const { onChange, step } = follow(scene);
  await step();
  onChange.mockClear();
  await host.close();
  await step();
  await step();
  expect(onChange).toHaveBeenCalledOnce();
});

test('the first look is a change even with no host, since a task can wait for a person without one', async ({
  scene,
}) => {
  const { onChange, step } = follow(scene);
  await step();
  await step();
  expect(onChange).toHaveBeenCalledOnce();
});

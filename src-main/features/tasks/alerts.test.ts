import { expect, test } from 'vitest';
import { noticeSchema } from '../../contract/tasks/tasks.ts';
import { TASK_EVENTS, TaskAlerts } from './alerts.ts';

const QUIET = { revision: 1, attention: null, exit_code: null, is_seen: false };
const notice = (fields) =>
  noticeSchema.parse({ ...QUIET, task: '1-fix', status: 'idle', project_root: '/code/shop', ...fields });
const task = (fields) => ({
  id: 1,
  slug: 'fix',
  status: 'idle',
  attention: null,
  project_root: '/code/shop',
  ...fields,
});

test.each([
  [{ attention: 'needs_you' }, '1-fix in shop needs you'],
  [{ attention: 'done', status: 'running' }, '1-fix in shop has finished its turn'],
  [{}, '1-fix in shop has gone quiet'],
  [{ status: 'completed', attention: 'done' }, '1-fix in shop has completed'],

  [{ project_root: '/code/a\u001b[2J' }, '1-fix in a\\x1b[2J has gone quiet'],
])('%j is announced as "%s"', (fields, title) => {
  expect(TASK_EVENTS.notice(notice(fields)).title).toBe(title);
});

test('a failure gives its exit code and its repository, and leads to its task', () => {
  expect(TASK_EVENTS.notice(notice({ status: 'failed', exit_code: 3 }))).toMatchObject({
    body: 'It exited with code 3. Its files are as the agent left them. In /code/shop.',
    destination: { view: 'tasks', task: { root: '/code/shop', name: '1-fix' } },
  });
});

test('a title leads, and the body then has the name', () => {
  expect(TASK_EVENTS.notice(notice({ title: 'ログインを直す', attention: 'needs_you' }))).toMatchObject({
    title: '“ログインを直す” in shop needs you',
    body: 'Its agent has asked for you. Task 1-fix, in /code/shop.',
  });
});

test('a call for a person stays while the screen moves, and closes once when it is answered', () => {
  const alerts = new TaskAlerts();
  const key = alerts.open(notice({ attention: 'needs_you' }));
  expect(alerts.closeUntrue([task({ attention: 'needs_you', status: 'running' })])).toEqual([]);
  expect(alerts.closeUntrue([task()])).toEqual([key]);
  expect(alerts.closeUntrue([task()])).toEqual([]);
});

test('a task of the same name in another repository keeps no alert open', () => {
  const alerts = new TaskAlerts();
  const key = alerts.open(notice());
  alerts.open(notice({ project_root: '/work/shop' }));
  expect(alerts.closeUntrue([task({ project_root: '/work/shop' })])).toEqual([key]);
});

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeRepository } from '../../../testing/repository.ts';
import { readPrompt, writeStatus } from './task.ts';
import { updateFields } from './update.ts';

test('an update changes only what it names, and keeps a person’s own lines', async () => {
  const { create, find, sh } = makeRepository();
  const task = await create('demo', { body: 'Old', agent_args: ['--model', '1.10'] });
  sh(`sed -i.old 's/^title:/# Mine\\nticket: 12\\ntitle:/' ${task.file}; rm ${task.file}.old`);
  expect(find('demo').agent_args).toEqual(['--model', '1.10']);
  expect(
    await updateFields(find('demo'), { title: 'a: #b', body: '---\nNew', agent_args: [] }, false),
  ).toEqual([]);
  expect(find('demo')).toMatchObject({ title: 'a: #b', agent: 'fake', agent_args: [] });
  expect(readPrompt(task)).toBe('---\nNew');
  expect(readFileSync(task.file, 'utf8')).toContain('# Mine\nticket: 12\n');
});

test('it says when a change counts, and what a new base would be given', async () => {
  const { worked, find, sh } = makeRepository();
  sh('git branch release; git branch next; git commit -q --allow-empty -m Unreleased; git branch -f next');
  writeStatus(await worked('demo'), 'stopped');
  const update = (changes) => updateFields(find('demo'), changes, true);
  expect(await update({ base_branch: 'next', body: '' })).toEqual([]);
  expect(await update({ base_branch: 'release' })).toEqual([
    expect.stringContaining('1 commit of next that release lacks'),
  ]);
  expect(await update({ body: 'New', agent_args: ['-x'] })).toEqual([
    expect.stringContaining('afresh'),
    expect.stringContaining('next start'),
  ]);
  expect(await update({ agent: 'codex' })).toEqual([expect.stringContaining('new conversation')]);
});

test.each([
  [{ agent: 'nobody' }, 'there is no agent'],
  [{ base_branch: 'gone' }, 'base branch not found'],
  [{ body: 'x'.repeat(200_000) }, 'longer than 120 KiB'],
])('a refused update changes nothing', async (changes, words) => {
  const { create, find } = makeRepository();
  await expect(updateFields(await create('demo'), { title: 'New', ...changes }, false)).rejects.toThrow(
    words,
  );
  expect(find('demo').title).toBe('demo');
});

import { readFileSync, writeFileSync } from 'node:fs';
import { runChatAgent } from '../support/chat-agent.ts';
import { expect, test } from '../support/test.ts';

const DONE = { exitCode: 0, stdout: '1 demo done' };
const refused = (reason) => ({ exitCode: 1, stderr: expect.stringContaining(reason) });

test('each prompt is submitted once and whole, also just after a start and beside another', async ({
  scene,
  repo,
}) => {
  const agent = await runChatAgent(scene, repo);
  const long = `${'A line.\n'.repeat(12_800)}The end`;
  expect(await agent.send('One\r\n\x03two\x1b[201~\r', '--wait')).toMatchObject(DONE);
  expect(
    await repo.agency(['send', 'demo', '--file', '-', '--wait'], { stdin: 'pipe', input: long }),
  ).toMatchObject(DONE);
  const both = await Promise.all([agent.send('/same', '--wait'), agent.send('/same', '--wait')]);
  expect(both).toMatchObject([DONE, DONE]);
  expect(agent.heard('prompt')).toEqual(['One\ntwo ', `${long} `, '\\/same ', '\\/same ']);
  expect(agent.heard('finished')).toHaveLength(4);
});

test('--wait counts only its own turn, and a timeout says whether the prompt was sent', async ({
  scene,
  repo,
}) => {
  const agent = await runChatAgent(scene, repo, 'First HOLD-a');
  await agent.takesUp('First');
  const briefly = async (text) => {
    const { exitCode, stdout } = await agent.send(text, '--wait', '--timeout', '3', '--json');
    return [exitCode, JSON.parse(stdout).facts.sent];
  };
  expect(await briefly('Dropped')).toEqual([124, false]);

  const second = agent.send('Second HOLD-b', '--wait').then(() => agent.heard('finished'));
  agent.release('a');
  await agent.takesUp('Second');
  agent.release('b');
  expect(await second).toEqual(['First HOLD-a', 'Second HOLD-b ']);
  expect(await briefly('Third HOLD-c')).toEqual([124, true]);
});

test('a wait after a prompt in mid-turn lasts until that prompt is done too', async ({ scene, repo }) => {
  const agent = await runChatAgent(scene, repo, 'First HOLD-a');
  expect(await agent.send('Second HOLD-b')).toMatchObject({ exitCode: 0, stdout: '1 demo sent' });
  const waited = repo.agency(['wait', 'demo']).then(() => agent.heard('finished'));
  agent.release('a');
  await agent.takesUp('Second');
  agent.release('b');
  expect(await waited).toHaveLength(2);
});

test('a question is answered only by force, and then by one key', async ({ scene, repo }) => {
  const agent = await runChatAgent(scene, repo);
  expect(await agent.send('ASK', '--wait')).toMatchObject({ exitCode: 0, stdout: '1 demo needs_you' });
  expect(await agent.send('Go on')).toMatchObject(refused('is asking you something'));
  expect(await agent.send('2', '--force', '--wait')).toMatchObject(DONE);
  expect([agent.heard('prompt'), agent.heard('answer')]).toEqual([['ASK '], ['2']]);
});

for (const [prompt, reason] of [
  ['End in a MENU', 'shows a dialog'],
  ['End DEAF', 'has not shown it, so Enter was not pressed'],
]) {
  test(`no Enter goes to an agent that is done and ${reason}`, async ({ scene, repo }) => {
    const agent = await runChatAgent(scene, repo, prompt);
    expect(await repo.agency(['wait', 'demo'])).toMatchObject(DONE);
    expect(await agent.send('Yes')).toMatchObject(refused(reason));
    expect([agent.heard('prompt'), agent.heard('answer')]).toEqual([[prompt], []]);
  });
}

test('Claude Code’s offer of auto mode is declined, and the person is told', async ({ scene, repo }) => {
  const agent = await runChatAgent(scene, repo, 'End in an OFFER');
  expect(await agent.send('Next', '--wait')).toMatchObject({
    ...DONE,
    stderr: expect.stringContaining('declined'),
  });
  expect([agent.heard('prompt').at(-1), agent.heard('answer')]).toEqual(['Next ', ['\x1b']]);
});

test('a menu before the first turn needs a person, and gets no prompt', async ({ scene, repo }) => {
  repo.configure('idle_timeout_secs = 1');
  writeFileSync(`${scene.home}/untrusted`, '');
  const agent = await runChatAgent(scene, repo, 'Fix it');
  expect(await agent.send('More')).toMatchObject(refused('is asking you something'));
  expect((await repo.agency(['wait', 'demo'])).stdout).toBe('1 demo needs_you');
  expect(agent.heard('answer')).toEqual([]);
});

test('an agent that ends in its turn fails the wait, and a send can start it again', async ({
  scene,
  repo,
}) => {
  const agent = await runChatAgent(scene, repo);
  expect(await agent.send('CRASH', '--wait')).toMatchObject(refused('ended in its turn (Failed)'));
  expect(await agent.send('Again')).toMatchObject(refused('is not running'));
  const sent = await repo.call('task.send', {
    task: { id: 1 },
    text: 'Again',
    start: true,
    wait: true,
    env: scene.env,
  });
  expect([sent.attention, agent.heard('prompt')]).toEqual(['done', ['CRASH ', 'Again ']]);
});

test('a plain shell gets its lines after the set-up, and a wait lasts through a quiet command', async ({
  scene,
  repo,
}) => {
  const gate = (name) => `until test -e ${scene.home}/${name}; do sleep 0.05; done`;
  repo.configure(`idle_timeout_secs = 1\n[worktree]\nsetup = "echo 'Go on? [y/n]'; ${gate('set-up')}"`);
  const folder = await repo.run('demo');
  await repo.becomes('demo', 'idle');
  const sent = repo.agency(['send', 'demo', `echo one >log\nsh -c '${gate('job')}; echo two' >>log`]);
  writeFileSync(`${scene.home}/set-up`, '');
  expect((await sent).exitCode).toBe(0);

  await repo.becomes('demo', 'idle');
  expect((await repo.agency(['wait', 'demo', '--timeout', '0'])).exitCode).toBe(124);
  writeFileSync(`${scene.home}/job`, '');
  expect(await repo.agency(['wait', 'demo'])).toMatchObject(DONE);
  expect(readFileSync(`${folder}/log`, 'utf8')).toBe('one\ntwo\n');
});

test('a text that cannot be sent is refused with its reason', async ({ repo }) => {
  await repo.run('demo');
  const send = (...words) => repo.agency(['send', 'demo', ...words]);
  expect(await send(' \x03 ')).toMatchObject(refused('no text to send'));
  expect(await send('x'.repeat(5000))).toMatchObject(refused('would cut a line'));
  expect(await send('--file', '/dev/zero')).toMatchObject(refused('longer than 120 KiB'));
  expect([(await send()).exitCode, (await send('a', '--file', 'b')).exitCode]).toEqual([2, 2]);
});

import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connectMcp } from '../support/mcp.ts';
import { expect, needsDebugger, test } from '../support/test.ts';

const SECRETS = [
  ['STRIPE_KEY=hunter2', '-p', 'hunter2', '-u', 'me:hunter2', '-H', 'X-Api-Key: hunter2'],
  ['--mcp-config', '{"env":{"GITHUB_TOKEN":"hunter2"}}'],
].flat();
/** No pattern can know these for secrets, so they are on the screen. */
const UNSUSPECTED = ['--anything', 'correct-horse', 'battery-staple'];
const ANY = /hunter2|correct-horse|battery-staple/;

test('no value of a command line is stored or sent', async ({ scene }) => {
  const agent = await scene.holder('gemini', { masters: 9, shells: 1 }, [...SECRETS, ...UNSUSPECTED]);
  await scene.startDaemon();
  const [{ command }] = (await scene.pty('show')).facts.suspected_leaks;
  expect(command).toMatch(/^(?!.*hunter2).* --anything correct-horse battery-staple$/);

  const { call } = await connectMcp(scene);
  const sent = [(await call('status')).text, (await scene.pty('report', '--pid', agent.pid)).facts.markdown];
  const cache = JSON.stringify(scene.cache());
  await scene.pty('clean', '--pid', agent.pid);
  sent.push((await call('history')).text, (await scene.honk(['watchdog', 'history'])).stdout);
  await scene.pty('daemon', '--stop');

  const outline = 'gemini … -p … -u … -H … --mcp-config … --anything … …';
  expect(scene.audit()[0].command).toContain(outline);
  expect(cache).toContain(outline);
  const files = readdirSync(scene.state)
    .map((name) => `${scene.state}/${name}`)
    .filter((file) => statSync(file).isFile());
  for (const text of [cache, ...sent, ...files.map((file) => readFileSync(file, 'latin1'))]) {
    expect(text).not.toMatch(ANY);
  }
});

/** Moves the settings to where only XDG_CONFIG_HOME leads, and protects an agent that leaks. */
async function protectInDotfiles(scene) {
  needsDebugger();
  delete scene.env.HONK_CONFIG;
  mkdirSync(`${scene.home}/dotfiles/honk`, { recursive: true });
  writeFileSync(
    `${scene.home}/dotfiles/honk/config.toml`,
    '[pty]\nthreshold = 7\n[safety]\nprotect = ["gemini"]\n',
  );
  await scene.holder('gemini', { masters: 9 });
  return { XDG_CONFIG_HOME: `${scene.home}/dotfiles` };
}

const PROTECTED = [{ reason: expect.stringContaining('safety.protect') }];

test('an MCP server whose client has dropped the variable reads the file that its client’s own leads to', async ({
  scene,
}) => {
  const { XDG_CONFIG_HOME: folder } = await protectInDotfiles(scene);
  const client = ['env', `XDG_CONFIG_HOME=${folder}`, 'sh', '-c', 'env -u XDG_CONFIG_HOME "$@"; :', 'client'];
  const { call } = await connectMcp(scene, client);
  expect((await call('release')).data).toMatchObject({ freed_ptys: 0, skipped: PROTECTED });
});

test('so does one that can learn of it only from the monitor', async ({ scene }) => {
  const env = await protectInDotfiles(scene);
  const { stdout } = await scene.honk(['watchdog', 'pty', 'daemon', '--start', '--json'], { env });
  await scene.adopt(JSON.parse(stdout).facts.daemon_pid);
  await scene.holder('codex', { masters: 6 });
  const { call } = await connectMcp(scene);
  expect((await call('release')).data).toMatchObject({ freed_ptys: 0, skipped: PROTECTED });
});

test('a command that lacks the variable still spares what that file protects, beside a file of its own', async ({
  scene,
}) => {
  const env = await protectInDotfiles(scene);
  await scene.honk(['watchdog', 'pty', 'show'], { env });
  await scene.honk(['watchdog', 'pty', 'show'], { env: { XDG_CONFIG_HOME: `${scene.home}/empty` } });
  mkdirSync(`${scene.home}/.config/honk`, { recursive: true });
  writeFileSync(`${scene.home}/.config/honk/config.toml`, '[pty]\nthreshold = 5\n');
  expect((await scene.pty('release')).facts).toMatchObject({ freed_ptys: 0, skipped: PROTECTED });
});

// Runs each page's `console` blocks in order, with its `toml` blocks as the settings. `npm run manual` rewrites their output.
import { readFileSync, writeFileSync } from 'node:fs';
import { blocksOf, userPages } from '../../scripts/manual/pages.ts';
import { bodyOf, shortenLike, stepsOf, wordsOf } from '../../scripts/manual/transcript.ts';
import { startDesktop } from '../support/desktop.ts';
import { Sample } from '../support/sample.ts';
import { openTerminal } from '../support/terminal.ts';
import { expect, needsDebugger, needsPrivatePool, test } from '../support/test.ts';

const IS_REWRITING = process.env.HONK_TEST_REWRITE === '1';
/** As wide as a code block on a forge's page. */
const SIZE = { cols: 100, rows: 200 };
/** What a person types when the screen shows this: yes to a question, and Ctrl-Q inside an agent. */
const ANSWERS = [
  ['[y/N]', 'y\r'],
  ['A sample agent', '\x11'],
];

/** What has happened on the machine when each page begins. */
const BEFORE = {
  async 'README.md'(sample) {
    await startDesktop(sample.scene);
    await sample.leak(412);
    await sample.leaveDevServer(3000);
    await sample.runTasks('add-search');
  },
  'docs/install.md': (sample) => startDesktop(sample.scene),
  async 'docs/port-taken.md'(sample) {
    await sample.leaveDevServer(3000);
    await sample.leaveDevServer(5173, 'admin');
    await sample.leaveToolServers();
  },
  'docs/no-terminal.md': (sample) => sample.leak(412),
  'docs/keeps-leaking.md': (sample) => sample.leak(412),
  'docs/hung-apps.md': async (sample) => sample.freezeApp(await startDesktop(sample.scene)),
  async 'docs/merging.md'(sample) {
    await sample.runTasks('fix-login', 'eu-tax');
    await sample.repo.agency(['send', 'fix-login', 'Add a test for it.', '--wait'], { reject: true });
    await sample.commitConflict();
  },
  async 'docs/watching.md'(sample) {
    await sample.leak(412);
    await sample.watchForAWhile();
    await sample.scene.pty('release');
    sample.scene.onClose(() => sample.scene.pty('daemon', '--stop'));
  },
  'docs/agents-and-scripts.md': (sample) => sample.leak(412),
};

const isRun = ({ language, whyNotRun }) => ['console', 'toml'].includes(language) && !whyNotRun;
const swapNumbers = (text, numbers) => text.replace(/\b\d+\b/g, (each) => numbers.get(Number(each)) ?? each);

/** As the program wrote them, where the terminal has broken a long one. */
function linesOf({ buffer: { active } }) {
  const rows = Array.from({ length: active.length }, (_, row) => active.getLine(row));
  return rows
    .map((row) => (row.isWrapped ? '' : '\n') + row.translateToString(true))
    .join('')
    .slice(1)
    .trimEnd();
}

/** Gives what the terminal shows at the end, in the manual's PIDs and home folder. */
async function typeIn({ scene, repo, pids }, command) {
  const shell = ['bash', '-o', 'pipefail', '-c', swapNumbers(command, pids)];
  const terminal = openTerminal(scene, shell, { ...SIZE, cwd: repo.root });
  const unanswered = new Map(ANSWERS);
  terminal.child.onData(() => {
    for (const [question, answer] of unanswered) {
      if (terminal.raw.includes(question) && unanswered.delete(question)) terminal.type(answer);
    }
  });
  const exitCode = await terminal.exited;
  const inManual = new Map([...pids].map(([shown, real]) => [real, shown]));
  const text = linesOf(terminal.screen).replaceAll(scene.home, '/home/me').replace(/ +$/gm, '');
  return { exitCode, text: swapNumbers(text, inManual) };
}

/** Gives the block as it would be with today's output. */
async function runBlock(sample, body) {
  const steps = [];
  for (const step of stepsOf(body)) {
    const { exitCode, text } = await typeIn(sample, step.command);
    expect(exitCode, `${step.command}\n${text}`).toBe(step.exitCode);
    const output = shortenLike(step.output, text);
    const hint = `${step.command}\n${output}\nIf that is right, run: npm run manual`;
    if (!IS_REWRITING) expect.soft(wordsOf(step.output), hint).toBe(wordsOf(output));
    steps.push({ ...step, output });
  }
  return bodyOf(steps);
}

function applySettings({ scene, repo }, body) {
  if (body.startsWith('# .agency/')) repo.configure(body);
  else scene.settings(body);
}

for (const page of ['README.md', ...userPages()].filter((each) => blocksOf(each).some(isRun))) {
  test(`the commands of ${page} do what it shows`, async ({ scene, repo }) => {
    needsPrivatePool();
    needsDebugger();
    const sample = new Sample(scene, repo);
    await sample.furnish();
    await BEFORE[page]?.(sample);

    const rewritten = [];
    for (const { language, body, offset } of blocksOf(page).filter(isRun)) {
      if (language === 'toml') applySettings(sample, body);
      else rewritten.push({ offset, length: body.length, body: await runBlock(sample, body) });
    }
    if (!IS_REWRITING) return;
    const put = (text, { offset, length, body }) =>
      text.slice(0, offset) + body + text.slice(offset + length);
    writeFileSync(page, rewritten.reduceRight(put, readFileSync(page, 'utf8')));
  });
}

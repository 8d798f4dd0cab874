import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { execa } from 'execa';
import { launchApp } from './app.ts';

const IDENTITY = '[user]\nname = test\nemail = test@example.invalid\n';
/** It runs the lines that come down a pipe, so a test can drive it with no input to its terminal. */
const PUPPET = `exec 3<> "$HOME/$AGENCY_TASK_SLUG.orders"
while read -r order <&3; do eval "$order"; done`;

/** Opens the app on its Tasks view. */
export async function openSessions(scene) {
  writeFileSync(`${scene.home}/.gitconfig`, IDENTITY);
  const launched = await launchApp(scene);
  const { app, page } = launched;
  await page.getByRole('navigation').getByRole('button', { name: 'Tasks' }).click();
  const list = page.getByRole('region', { name: 'Tasks' });
  const pane = page.getByRole('region', { name: 'Task', exact: true });
  const dialog = page.getByRole('dialog');
  return {
    ...launched,
    list,
    pane,
    dialog,
    screen: page.locator('.xterm-rows'),
    row: (name) => list.getByRole('button', { name }),
    button: (name) => page.getByRole('button', { name, exact: true }),
    /** Chooses from the menu of the chosen task. */
    async choose(name) {
      await pane.getByRole('button', { name: 'More for this task' }).click();
      await page.getByRole('menuitem', { name, exact: true }).click();
    },
    /** Types a line into the terminal on show. */
    async type(line) {
      await page.locator('.xterm').click();
      await page.keyboard.type(`${line}\n`);
    },
    field: (name) => dialog.getByLabel(name, { exact: true }),
    /** Calls a method of the dashboard's window. */
    window: (...call) =>
      app.evaluate(
        ({ BrowserWindow }, [name, ...args]) => BrowserWindow.getAllWindows()[0][name](...args),
        call,
      ),
  };
}

/** Keeps the addresses that the app would open in a browser. Returns a function that gives them. */
export async function watchBrowser(app) {
  const opened = await app.evaluateHandle(({ shell }) => {
    const urls = [];
    shell.openExternal = async (url) => void urls.push(url);
    return urls;
  });
  return () => opened.jsonValue();
}

export async function commitFile(repo, folder, file, text) {
  writeFileSync(`${folder}/${file}`, text);
  await repo.git(folder, 'add', file);
  await repo.git(folder, 'commit', '-qm', `Write ${file}`);
}

/** Settings for an agent that is this shell script, and gets its prompt as `$1`. */
export function scriptAgent(name, script) {
  const command = JSON.stringify(['sh', '-c', script, name]);
  return `[agents.${name}]\ncommand = ${command}\nprompt = ["{prompt}"]\n`;
}

/** It shows what is typed, and keeps each line that it is sent in ~/heard. */
export function listenerAgent(scene) {
  const done = `${scene.cli.map((word) => `'${word}'`).join(' ')} agency hook done`;
  const script = `${done}; echo Ready.; while read -r line; do printf '%s\\n' "$line" >> "$HOME/heard"; done`;
  return scriptAgent('listener', script);
}

export function heardBy(scene) {
  return () => (existsSync(`${scene.home}/heard`) ? readFileSync(`${scene.home}/heard`, 'utf8') : '');
}

export const PUPPET_AGENT = scriptAgent('puppet', PUPPET);

/** Starts a task of `PUPPET_AGENT`. */
export async function startPuppet(scene, repo, slug) {
  const orders = `${scene.home}/${slug}.orders`;
  await execa('mkfifo', [orders]);
  const worktree = await repo.run(slug, 'puppet');
  const order = (line) => writeFile(orders, `${line}\n`);
  const honk = scene.cli.map((word) => `'${word}'`).join(' ');
  return { worktree, order, hook: (event) => order(`${honk} agency hook ${event}`) };
}

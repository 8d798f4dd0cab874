import { cpSync, writeFileSync } from 'node:fs';
import { shellText } from '../../src-main/contract/text/shell.ts';
import { answers, startAgent, treeOf } from './agent.ts';
import { ROOT } from './scene.ts';
import { startTmux } from './tmux.ts';
import { until } from './until.ts';

const TITLES = {
  'fix-login': 'Keep the password on Enter',
  'add-search': 'Add a search box',
  'eu-tax': 'Charge tax by country',
};

/**
 * A developer's machine, for the manual's commands and pictures. The agents are stand-ins, and all else is real.
 * It takes the ports that the manual names, so it needs the sandbox that has a network of its own.
 */
export class Sample {
  /** The PIDs that the manual gives, each with the one that it is here. */
  pids = new Map();

  constructor(scene, repo) {
    Object.assign(this, { scene, repo });
  }

  /** Puts `honk` and the agents on the PATH, and a small project in the repository. */
  async furnish() {
    const { scene, repo } = this;
    const bin = `${scene.home}/bin`;
    cpSync(`${ROOT}/e2e/fixtures/sample`, bin, { recursive: true });
    writeFileSync(`${bin}/honk`, `#!/bin/sh\nexec ${shellText(scene.cli)} "$@"\n`, { mode: 0o755 });
    Object.assign(scene.env, {
      PATH: `${bin}:${scene.env.PATH}`,
      GIT_PAGER: 'cat',
      // npm would otherwise ask its registry.
      npm_config_update_notifier: 'false',
      npm_config_audit: 'false',
    });
    writeFileSync(`${scene.home}/.gitconfig`, '[user]\nname = test\nemail = test@example.invalid\n');

    cpSync(`${bin}/shop`, repo.root, { recursive: true });
    writeFileSync(`${repo.root}/package-lock.json`, '{ "lockfileVersion": 3, "packages": {} }\n');
    writeFileSync(`${repo.root}/.gitignore`, '.env\njob.log\nnode_modules\n');
    writeFileSync(`${repo.root}/.env`, 'CURRENCY=EUR\n');
    await repo.git(repo.root, 'add', '.');
    await repo.git(repo.root, 'commit', '-qm', 'Open the shop');
  }

  /** An agent in a tmux pane leaks this many terminals. Gives a function that has it leak more. */
  async leak(count) {
    const tmux = await startTmux(this.scene, 'work');
    const type = (line) => tmux('send-keys', '-t', 'work', line, 'Enter');
    let leaked = 0;
    const leakMore = async (more) => {
      leaked += more;
      await type(String(more));
      await until(async () => (await tmux('capture-pane', '-p', '-t', 'work')).includes(`leaked ${leaked}.`));
    };
    await type('cd shop && gemini');
    await leakMore(count);
    const [, pid] = await treeOf(Number(await tmux('display', '-p', '#{pane_pid}')));
    await this.scene.adopt(pid);
    this.pids.set(2118, pid);
    return leakMore;
  }

  /** An agent starts the project's dev server, and quits. */
  async leaveDevServer(port, project = 'shop') {
    cpSync(`${this.scene.home}/bin/shop`, `${this.scene.home}/${project}`, { recursive: true });
    const agent = await startAgent(this.scene, 'claude', project);
    await agent.job(`PORT=${port} exec npm run dev`);
    await until(() => answers(port));
    await agent.quit();
  }

  /** An agent leaves three copies of a tool server, which a monitor has seen it start. */
  async leaveToolServers() {
    const { scene } = this;
    const agent = await startAgent(scene, 'gemini', 'blog');
    writeFileSync(`${agent.folder}/docs-mcp.js`, 'process.stdin.resume();\nsetInterval(() => {}, 60_000);\n');
    for (let copy = 0; copy < 3; copy++) await agent.server('exec node docs-mcp.js');
    await this.watchForAWhile();
    await agent.quit();
  }

  async watchForAWhile() {
    await this.scene.startDaemon('--scan-interval', 1);
    await until(() => this.scene.cache());
    await this.scene.scans(2);
    await this.scene.pty('daemon', '--stop');
  }

  async freezeApp(desktop) {
    await desktop.openApp('viewer');
    const editor = await desktop.openApp('editor');
    editor.kill('SIGSTOP');
    this.pids.set(3078, editor.pid);
  }

  /** Runs these tasks until each is done or asks. */
  async runTasks(...names) {
    const agency = (...args) => this.repo.agency(args, { reject: true });
    for (const name of names) {
      await agency('run', name, '--title', TITLES[name], '--prompt', `${TITLES[name]}.`);
    }
    await agency('wait', ...names);
  }

  /** The base changes the line that `eu-tax` does. */
  async commitConflict() {
    const { repo } = this;
    writeFileSync(`${repo.root}/src/cart.js`, 'export const total = (price) => Math.round(price * 1.2);\n');
    await repo.git(repo.root, 'commit', '-qm', 'Round the total', 'src/cart.js');
  }
}

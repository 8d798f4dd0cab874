import { execa } from 'execa';
import which from 'which';
import { MINUTE_MS } from '../../../contract/units.ts';
import { withhold } from '../../../system/descriptors.ts';
import { forUsersProgram } from '../../../system/node-variables.ts';
import { outsideAnyTask } from '../environment.ts';
import type { Description } from '../lifecycle/commit-messages.ts';
import { refusal } from '../refusals/refusal.ts';

/** A forge answers in seconds, so this only ends a wait on a dead network. */
const TIME_LIMIT_MINUTES = 2;
const STDIO = ['pipe', 'pipe', 'pipe'] as const;
const ADDRESS = /https?:\/\/[^\s"]+/g;

interface Request {
  branch: string;
  remote: string;
  base: string;
}

/** GitHub, through the person's own `gh` and its login. */
export class Forge {
  readonly #folder: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(folder: string, env: NodeJS.ProcessEnv) {
    if (!which.sync('gh', { path: env.PATH, nothrow: true })) throw refusal('ghMissing');
    this.#folder = folder;
    this.#env = { ...outsideAnyTask(forUsersProgram(env)), GH_PROMPT_DISABLED: '1', GH_FORCE_TTY: undefined };
  }

  /** The address of the branch's open pull request, which is made if there is none. */
  async pullRequest(request: Request, { subject, body }: Description): Promise<string> {
    const { branch, base, remote } = request;
    const args = [
      'pr',
      'create',
      `--head=${branch}`,
      `--base=${base}`,
      `--title=${subject}`,
      '--body-file=-',
    ];
    const { failed, stdout, stderr, shortMessage } = await execa('gh', args, {
      cwd: this.#folder,
      env: this.#env,
      extendEnv: false,
      stdio: [...STDIO, ...(withhold(STDIO.length) as 'ignore'[])],
      input: body,
      timeout: TIME_LIMIT_MINUTES * MINUTE_MS,
      reject: false,
    });
    const complaint = String(stderr).trim();
    // It refuses a second request for one branch, and names the first.
    const answer = failed && /already exists/.test(complaint) ? complaint : String(stdout);
    const address = answer.match(ADDRESS)?.at(-1);
    if (address) return address;
    const cause = complaint.replaceAll(/\s*\n\s*/g, ' ') || shortMessage || 'it printed no address';
    throw refusal('noPullRequest', { branch, remote, cause });
  }
}

import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { appendWhole, writeWhole } from '../../../system/whole-file.ts';
import { readGitFile } from '../git/links.ts';
import type { Repository } from '../git/repository.ts';
import { agencyPath } from '../layout.ts';

// Commented out, so that a new project overrides none of the user's global settings.
const DEFAULT_CONFIG = `# default_agent = "claude-code"
# idle_timeout_secs = 10

# [worktree]
# copy = [".env"]
# setup = "npm ci"
# check = "npm test"
# env = { PORT = "{port}" }

# [pty]
# detach_keys = "ctrl-q"
`;

/** The last is what a write of a task file leaves when it is cut short. */
const OWN_FILES = ['worktrees/', 'logs.jsonl', '.gitignore', 'tasks/*.md.[0-9]*'];

/** Adds what is missing, and replaces nothing. */
export function initHome(repository: Repository, home: string): void {
  hideOwnFiles(repository);
  for (const folder of ['tasks', 'worktrees']) mkdirSync(agencyPath(home, folder), { recursive: true });
  const files = { 'config.toml': DEFAULT_CONFIG, '.gitignore': 'worktrees/\nlogs.jsonl\n' };
  for (const [name, text] of Object.entries(files)) {
    if (!existsSync(agencyPath(home, name))) writeWhole(agencyPath(home, name), text);
  }
}

/** In `info/exclude`, which holds for every checkout and branch, and is itself no file to commit. */
export function hideOwnFiles({ gitFolder }: Repository): void {
  if (!gitFolder) return;
  const file = path.join(gitFolder, 'info', 'exclude');
  const present = readGitFile(file).split('\n');
  const missing = OWN_FILES.map((name) => `**/.agency/${name}`).filter(
    (pattern) => !present.includes(pattern),
  );
  if (missing.length === 0) return;
  mkdirSync(path.dirname(file), { recursive: true });
  // Half a pattern, such as `**`, would hide every file.
  appendWhole(file, `\n# Honk's own files\n${missing.join('\n')}\n`);
}

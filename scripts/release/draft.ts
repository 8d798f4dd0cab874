// usage: npm run release:draft [-- --trial]
// Drafts the release on GitHub, for a person to read and publish. A trial prepares the files, and sends nothing.
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { version } from '../../package.json';
import { exitOnSetupProblem, SetupProblem } from '../lib/setup-problem.ts';
import { assemble, releaseNotes, repositoryIn } from './assemble.ts';
import { ASSET_FOLDER, missingKinds } from './assets.ts';

const { values: flags } = parseArgs({ options: { trial: { type: 'boolean', default: false } } });

await draft(flags.trial).catch(exitOnSetupProblem);

async function draft(isTrial: boolean): Promise<void> {
  const release = { repository: repositoryIn(process.env), version };
  mkdirSync(ASSET_FOLDER, { recursive: true });
  const missing = missingKinds(readdirSync(ASSET_FOLDER));
  if (missing.length > 0 && !isTrial) {
    throw new SetupProblem(`${ASSET_FOLDER} has no ${missing.join(' or ')}.`);
  }

  const files = await assemble(ASSET_FOLDER, release);
  const notes = releaseNotes(readFileSync('CHANGELOG.md', 'utf8'), release);
  const options = ['--draft', '--verify-tag', `--repo=${release.repository}`, `--title=Honk ${version}`];
  const command = ['release', 'create', `v${version}`, ...options, '--notes-file=-', ...files];
  if (isTrial) console.log(`${notes}\n\nWith those notes, a release would run:\n  gh ${command.join(' ')}`);
  else await execa('gh', command, { input: notes, stdout: 'inherit', stderr: 'inherit' });
}

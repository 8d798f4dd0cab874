// usage: npm run release:check -- TAG
// Fails unless the tag, the version and the changelog agree.
import { readFileSync } from 'node:fs';
import { version } from '../../package.json';
import { tagProblems } from './tag.ts';

const [tag = ''] = process.argv.slice(2);
const lock: { version: string } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
const changelog = readFileSync('CHANGELOG.md', 'utf8');

const problems = tagProblems(tag, { version, lockedVersion: lock.version, changelog });
for (const problem of problems) console.error(problem);
if (problems.length > 0) process.exit(1);
console.log(`${tag} can be released.`);

import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { SetupProblem } from '../lib/setup-problem.ts';
import { packagesAmong, sha256Of } from './assets.ts';
import { FORMULA_FILE, homebrewFormula } from './formula.ts';
import { changesIn } from './tag.ts';

const CHECKSUM_FILE = 'SHA256SUMS';
/** The start of a Markdown link's target, unless that has a scheme or is an anchor. */
const RELATIVE_LINK = /\]\((?![a-z]+:|#)/g;

export interface Release {
  /** The repository's web address. */
  repository: string;
  version: string;
}

/** The project has no address of its own, so this is that of wherever the workflow runs. */
export function repositoryIn(env: NodeJS.ProcessEnv): string {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name } = env;
  if (!server || !name) {
    throw new SetupProblem('Set GITHUB_SERVER_URL and GITHUB_REPOSITORY, as GitHub Actions does.');
  }
  return `${server}/${name}`;
}

/** Writes the formula and the checksums beside the packages. Returns every file to upload. */
export async function assemble(folder: string, { repository, version }: Release): Promise<string[]> {
  const inFolder = (name: string): string => path.join(folder, name);
  const packages = packagesAmong(readdirSync(folder));
  const tarball = packages.find((name) => name.endsWith(`-${version}.tgz`));
  if (!tarball) throw new SetupProblem(`${folder} has no npm package of ${version}.`);

  const url = `${repository}/releases/download/v${version}/${tarball}`;
  const sha256 = await sha256Of(inFolder(tarball));
  writeFileSync(inFolder(FORMULA_FILE), homebrewFormula({ homepage: repository, url, sha256 }));

  const names = [...packages, FORMULA_FILE];
  // As `sha256sum --check` and `shasum -c` read them.
  const lines = await Promise.all(names.map(async (name) => `${await sha256Of(inFolder(name))}  ${name}\n`));
  writeFileSync(inFolder(CHECKSUM_FILE), lines.join(''));
  return [...names, CHECKSUM_FILE].map(inFolder);
}

/** A release's page is outside the tree, so its links name the tagged files in full. */
export function releaseNotes(changelog: string, { repository, version }: Release): string {
  return changesIn(changelog, version).replace(RELATIVE_LINK, `](${repository}/blob/v${version}/`);
}

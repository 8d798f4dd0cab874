/** What a release's tag has to agree with. */
export interface Sources {
  version: string;
  lockedVersion: string;
  changelog: string;
}

/** Why this tag cannot be released, each with its remedy. */
export function tagProblems(tag: string, { version, lockedVersion, changelog }: Sources): string[] {
  const problems: string[] = [];
  if (tag !== `v${version}`) {
    problems.push(`The tag is "${tag}", and package.json has ${version}. Tag the release v${version}.`);
  }
  if (lockedVersion !== version) {
    problems.push(`package-lock.json has ${lockedVersion}, and package.json ${version}. Run npm install.`);
  }
  if (changesIn(changelog, version) === '') {
    problems.push(`CHANGELOG.md says nothing under "## ${version}". Write the release's notes there.`);
  }
  return problems;
}

/** The text under a version's heading, which is empty when there is no such heading. */
export function changesIn(changelog: string, version: string): string {
  const heading = `${version}\n`;
  const section = changelog.split(/^## /m).find((each) => each.startsWith(heading));
  return section?.slice(heading.length).trim() ?? '';
}

import type { Git } from './git.ts';
import type { Step } from './step.ts';

/** Git's own, where a file's `conflict-marker-size` attribute gives no other. */
const MARKER_SIZE = 7;
/** These overrule any settings that would change the format, or run a program. */
const PLAIN_DIFF = ['diff-tree', '-r', '--find-renames', '--no-color', '--no-ext-diff', '--no-textconv'];

/** The files to which a step adds the first or last line of a conflict. The middle one is also how headings are underlined. */
export async function filesWithNewMarkers(git: Git, { from, to }: Step): Promise<string[]> {
  const anyMarker = `-G^(<{${MARKER_SIZE}}|>{${MARKER_SIZE}})`;
  const namesOfSuspects = [anyMarker, '--diff-filter=d', '--name-only', '-z'];
  const suspects = await git.fields(...PLAIN_DIFF, ...namesOfSuspects, from, to);
  const marked: string[] = [];
  for (const file of suspects) {
    const size = await markerSizeOf(git, file);
    const patch = await git.run(...PLAIN_DIFF, '--unified=0', from, to, '--', `:(top,literal)${file}`);
    const addedMarker = new RegExp(String.raw`^\+(<{${size}}|>{${size}})( |$)`, 'm');
    if (addedMarker.test(patch)) marked.push(file);
  }
  return marked;
}

async function markerSizeOf(git: Git, file: string): Promise<number> {
  const [, , value] = await git.fields('check-attr', '-z', 'conflict-marker-size', '--', file);
  return Number(value) || MARKER_SIZE;
}

import type { Usage } from '../../../contract/terminals/usage.ts';

/** The kernel refuses more, since a PTY's name there has three digits. */
const MACOS_HIGHEST_LIMIT = 999;
/** No devpts mount can hold more, since a device's minor number has 20 bits. */
const LINUX_HIGHEST_LIMIT = 1_048_576;

/** What Honk would raise the limit to, or a sentence without its full stop that says why it would not. */
export function higherLimit(
  { pool: { max }, pool_limit: limit }: Pick<Usage, 'pool' | 'pool_limit'>,
  platform: NodeJS.Platform,
): number | { obstacle: string } {
  if (limit === 'mount') {
    return {
      obstacle:
        'Honk cannot raise the limit, since it is set by the max= option of the /dev/pts mount, as in a container',
    };
  }
  const isMac = platform === 'darwin';
  const highest = isMac ? MACOS_HIGHEST_LIMIT : LINUX_HIGHEST_LIMIT;
  if (max < highest) return isMac ? highest : Math.min(max * 2, highest);
  const most = isMac ? 'the most that macOS allows' : 'as many as Linux can use';
  return { obstacle: `The limit is already ${max}, ${most}` };
}

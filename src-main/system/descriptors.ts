import { openSync, readdirSync } from 'node:fs';

let devNull: number | undefined;

/**
 * The tail of a child's `stdio`, from `first` on, with /dev/null in the place of each of our chosen
 * descriptors. Node cannot close descriptors in a child, and those of node-pty, of Electron and of
 * whoever started us are not close-on-exec.
 */
export function withhold(
  first: number,
  isChosen: (fd: number) => boolean = () => true,
): (number | 'ignore')[] {
  devNull ??= openSync('/dev/null', 'r');
  const substitute = devNull;
  const chosen = new Set(readdirSync('/dev/fd').map(Number).filter(isChosen));
  const length = Math.max(first - 1, ...chosen) - first + 1;
  return Array.from({ length }, (_, index) => (chosen.has(first + index) ? substitute : 'ignore'));
}

export const NETSTAT_FLAGS = ['-an', '-p', 'tcp'];

/** The protocol, two queues, the local address with its port after a dot, the foreign address, and the state. */
const SOCKET_LINE = /^tcp\d* +\d+ +\d+ +\S+\.(\d+|\*) +\S+ +(\S+)/;

/** The ports that `netstat` shows to be listened on. It throws in doubt, since a port left out would pass for free. */
export function parseListeners(output: string): Set<number> {
  const lines = output.split('\n').filter((line) => line.startsWith('tcp'));
  // Where macOS hides the sockets of other processes, `netstat` prints nothing and succeeds.
  if (lines.length === 0) throw new Error('netstat listed no socket.');

  const ports = new Set<number>();
  for (const line of lines) {
    const [, port, state] = SOCKET_LINE.exec(line) ?? [];
    if (port === undefined) throw new Error('netstat printed a line in an unknown format.');
    if (state === 'LISTEN' && port !== '*') ports.add(Number(port));
  }
  return ports;
}

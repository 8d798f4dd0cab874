// What Linux says of a process, read with none of Honk's code.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

const O_CLOEXEC = 0o2000000;

function unlessGone(read, otherwise) {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EACCES'].includes(error.code)) return otherwise;
    throw error;
  }
}

export const procText = (pid, file) => unlessGone(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'), '');
const fieldOf = (text, name) => new RegExp(`^${name}:\\s*(\\S+)`, 'm').exec(text)?.[1];

export const allPids = () => readdirSync('/proc').map(Number).filter(Boolean);
export const statusOf = (pid, name) => fieldOf(procText(pid, 'status'), name);
export const fdsOf = (pid) => unlessGone(() => readdirSync(`/proc/${pid}/fd`), []).map(Number);
export const linkOf = (pid, fd) => unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`), '');
/** Which PTY a master's number leads to. */
export const indexOf = (pid, fd) => fieldOf(procText(pid, `fdinfo/${fd}`), 'tty-index');
export const isCloseOnExec = (pid, fd) =>
  (parseInt(fieldOf(procText(pid, `fdinfo/${fd}`), 'flags'), 8) & O_CLOEXEC) !== 0;
export const poolUsed = () => readdirSync('/dev/pts').length - 1;
export const isRunning = (pid) => ![undefined, 'Z', 'X'].includes(statusOf(pid, 'State'));

export function threadsOf(pid) {
  const statuses = readdirSync(`/proc/${pid}/task`).map((id) => procText(pid, `task/${id}/status`));
  return statuses
    .filter(Boolean)
    .map((status) => ({ state: fieldOf(status, 'State'), tracer: Number(fieldOf(status, 'TracerPid')) }));
}

export const isHeld = (pid) => threadsOf(pid).some(({ state, tracer }) => /t/i.test(state) || tracer > 0);

export const isListening = (pid) => listenersOf(pid).length > 0;

/** Each with the number of connections that it has yet to accept. */
export function listenersOf(pid) {
  const links = new Set(fdsOf(pid).map((fd) => linkOf(pid, fd)));
  const rows = `${procText(pid, 'net/tcp')}${procText(pid, 'net/tcp6')}`.split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter((columns) => columns[3] === '0A' && links.has(`socket:[${columns[9]}]`))
    .map((columns) => ({ unanswered: parseInt(columns[4].split(':')[1], 16) }));
}

export function childrenOf(pid) {
  return procText(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number);
}

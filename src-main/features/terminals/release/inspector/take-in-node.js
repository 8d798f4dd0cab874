// Evaluated inside the leaking Node process, as text, so it can import nothing. Honk has chosen the
// PTYs. This can only strike some out, by what shows from the inside.

/** Requests that the event loop serves. Any other may be a pool thread about to open a file. */
const LOOP_REQUESTS = /^(Simple)?(Write|Shutdown)Wrap$|ConnectWrap$|^SendWrap$/;
/** Short, so as to catch a pool that is seldom at rest. */
const RETRY_MS = 5;
const SECOND_MS = 1000;
const IS_LINUX = process.platform === 'linux';
/** There a master's minor number is the index of its PTY. */
const DARWIN_MINOR_BITS = 24;

// oxlint-disable-next-line no-unused-vars -- The expression that this text is put into calls it.
async function takeInNode(require, order) {
  const [fs, inspector, timers] = ['fs', 'inspector', 'timers'].map((name) => require(`node:${name}`));
  const report = { taken: [], left: {} };
  try {
    // The inspector may have interrupted running code, so even the first try waits for a turn of its own.
    do {
      await new Promise((resolve) => timers.setTimeout(resolve, RETRY_MS));
      if (Date.now() > order.deadline) throw new Error('it was never free of file work for long enough');
    } while (process._getActiveRequests().some((request) => !LOOP_REQUESTS.test(request.constructor.name)));

    const began = process.uptime();
    try {
      replaceAll(fs, order.fifo, stillSafe(fs, order, report.left), report.taken);
    } finally {
      report.paused_ms = Number(((process.uptime() - began) * SECOND_MS).toFixed(1));
    }
  } catch (error) {
    report.error = error.message;
  }
  // Later, so that the report gets out first.
  timers.setTimeout(() => inspector.close(), RETRY_MS);
  return report;
}

function stillSafe(fs, { ptys, watched }, left) {
  const inside = lookInside(fs);
  const allWatched = new Set([...watched, ...inside.watched]);
  return ptys.filter(({ id, index, node, stamp, descriptors }) => {
    const planned = descriptors.map(({ fd, end }) => `${fd} ${end}`).sort();
    const slave = descriptors.find(({ end }) => end === 'slave');
    const nodeNow = slave ? inside.devices.get(slave.fd) : fs.statSync(node, { throwIfNoEntry: false });
    const masters = (inside.masters.get(index) ?? []).map((fd) => `${fd} master`);
    const slaves = [...inside.devices].filter(
      ([, { dev, rdev }]) => dev === nodeNow?.dev && rdev === nodeNow.rdev,
    );
    const held = [...masters, ...slaves.map(([fd]) => `${fd} slave`)].sort();

    if (nodeNow?.ctimeMs !== stamp || held.join() !== planned.join()) left[id] = 'changed';
    else if (descriptors.some(({ fd }) => allWatched.has(fd))) left[id] = 'watched';
    return !left[id];
  });
}

function lookInside(fs) {
  const reading = process
    ._getActiveHandles()
    .filter((stream) => stream._handle?.reading || stream.writableLength);
  const inside = {
    masters: new Map(),
    devices: new Map(),
    watched: reading.map((stream) => stream._handle?.fd),
  };
  const ptmx = fs.statSync('/dev/ptmx').rdev;
  for (const fd of fs.readdirSync('/dev/fd').map(Number)) {
    const info = unlessClosed(() => (IS_LINUX ? fs.readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8') : ''));
    const stats = unlessClosed(() => fs.fstatSync(fd));
    for (const [, member] of (info ?? '').matchAll(/^tfd:\s*(\d+)/gm)) inside.watched.push(Number(member));
    if (!stats?.isCharacterDevice()) continue;

    const index = masterIndex(info ?? '', stats.rdev, ptmx);
    if (index === null) inside.devices.set(fd, stats);
    else inside.masters.set(index, [...(inside.masters.get(index) ?? []), fd]);
  }
  return inside;
}

function masterIndex(info, device, ptmx) {
  const index = /^tty-index:\s*(\d+)/m.exec(info)?.[1];
  if (IS_LINUX) return index === undefined ? null : Number(index);
  const isMaster = device >>> DARWIN_MINOR_BITS === ptmx >>> DARWIN_MINOR_BITS;
  return isMaster ? device % 2 ** DARWIN_MINOR_BITS : null;
}

/** The listing includes the descriptor that it was read through. */
function unlessClosed(read) {
  try {
    return read();
  } catch (error) {
    if (error.code === 'ENOENT' || error.code === 'EBADF') return null;
    throw error;
  }
}

/** Node has no dup2, but a new descriptor gets the lowest free number, so the gaps below are filled first. */
function replaceAll(fs, fifo, ptys, taken) {
  if (ptys.length === 0) return;
  // Never blocking, since a master that had hung up used to answer at once.
  const open = () => fs.openSync(fifo, fs.constants.O_RDWR | fs.constants.O_NONBLOCK);
  const fillers = [];
  const openFrom = (lowest) => {
    let fd = open();
    for (; fd < lowest; fd = open()) fillers.push(fd);
    return fd;
  };
  try {
    // This also shows that the FIFO opens, before anything is closed.
    const highest = Math.max(...ptys.flatMap(({ descriptors }) => descriptors.map(({ fd }) => fd)));
    try {
      fillers.push(openFrom(highest));
    } catch (error) {
      // With every number in use there is no gap.
      if (error.code !== 'EMFILE') throw error;
      fs.accessSync(fifo, fs.constants.R_OK | fs.constants.W_OK);
    }

    for (const { id, descriptors } of ptys) {
      for (const { fd } of descriptors) {
        fs.closeSync(fd);
        const replacement = openFrom(fd);
        if (replacement === fd) continue;
        fillers.push(replacement);
        throw new Error(`another of its threads opened a file as number ${fd}`);
      }
      taken.push(id);
    }
  } finally {
    for (const fd of fillers) fs.closeSync(fd);
  }
}

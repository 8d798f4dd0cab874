import { appendFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { ROOT } from '../support/scene.ts';
import { BLOCK_BYTES, moveToSmallDisk } from '../support/small-disk.ts';
import { expect, needsPrivatePool, test } from '../support/test.ts';

test.beforeEach(needsPrivatePool);

const WORDS = 4000;
const PROTECT = 'protect = ["postgres"]';
const SETTINGS = `${'# A long comment.\n'.repeat(600)}[safety]\nallow_root = true\n${PROTECT}\n`;
const SAVE = `import { save } from '${ROOT}/src-main/settings/save.ts'; save([{ table: 'pty', key: 'threshold', from: 4, to: 9 }]);`;
const WORK =
  'for n in 1 2 3; do seq $n 9000 >file$n; done; git add .; git commit -qm Work; echo secret >.env';

async function furnish(scene) {
  scene.env.AGENCY_SOCKET = `${scene.home}/agency.sock`;
  const disk = await moveToSmallDisk(scene);
  writeFileSync(`${disk.home}/config.toml`, SETTINGS);
  await disk.sh(`git config --global user.name test; git config --global user.email test@example.invalid
    git init -qb main shop; cd shop; echo .env >.gitignore; seq 3000 | tee file1 file2 >mine; git add .; git commit -qm Begin
    echo unsaved >>mine`);
  const honk = (...args) => disk.run([...scene.cli, ...args], 'shop');
  scene.onClose(async () => {
    disk.makeRoom();
    await honk('watchdog', 'pty', 'daemon', '--stop');
    await honk('agency', 'daemon', 'stop', '--force');
  });
  return { ...disk, honk, read: (file) => readFileSync(`${disk.home}/${file}`, 'utf8') };
}

/** So that the next line straddles two blocks. */
function padToEdge(file, filler) {
  if (!existsSync(file)) return;
  const gap = BLOCK_BYTES - ((statSync(file).size + filler('').length + 20) % BLOCK_BYTES);
  appendFileSync(file, filler(' '.repeat(gap)));
}

/** What must be true of each kind of file, whichever version of it is there. */
const WHOLE = [
  [/\.json$/, (text) => JSON.parse(text)],
  [
    /(\.jsonl|watchdog-pty\.log)$/,
    (text) => text.split(/(?<=\n)/).every((line) => line === '' || (line.endsWith('\n') && JSON.parse(line))),
  ],
  [/(tasks\/[^/]*|task)\.md$/, (text) => text.split('word').length === WORDS + 1],
  [/^config\.toml$/, (text) => text.includes(PROTECT)],
  [/\.agency\/config\.toml$/, (text) => text.endsWith('"ctrl-q"\n')],
  [/(info\/exclude|\.gitignore|\.pid|\.txt)$/, (text) => text.endsWith('\n')],
  [/^shop\/(\.agency\/worktrees\/\d[^/]*\/)?file\d$/, (text) => /\n[39]000\n$/.test(text)],
  [/^shop\/mine$/, (text) => text.endsWith('unsaved\n')],
];

function expectWhole(disk, when) {
  const files = readdirSync(disk.home, { recursive: true });
  for (const [pattern, isWhole] of WHOLE) {
    for (const file of files.filter((each) => pattern.test(each) && existsSync(`${disk.home}/${each}`))) {
      expect(isWhole(disk.read(file)), `${file} after ${when}`).toBeTruthy();
    }
  }
}

/** Runs a command with so many blocks free. If it fails, it must say why, and work once there is room. */
function squeezer(disk, blocks) {
  return async (name, command) => {
    padToEdge(`${disk.home}/shop/.git/info/exclude`, (spaces) => `#${spaces}\n`);
    for (const log of ['state/watchdog-pty.log', 'shop/.agency/logs.jsonl']) {
      padToEdge(`${disk.home}/${log}`, (spaces) => `{}${spaces}\n`);
    }
    disk.leave(blocks);
    const first = await command();
    expectWhole(disk, name);
    disk.makeRoom();
    if (!first.failed) return;
    expect(first.stdout + first.stderr, name).toMatch(/disk.*full|ENOSPC/s);
    const second = await command();
    expect(second.exitCode, `${name}: ${second.stderr}`).toBe(0);
    expectWhole(disk, `${name}, with room`);
  };
}

for (const blocks of [0, 1, 2]) {
  test(`with ${blocks} blocks free, each task command leaves every file whole`, async ({ scene }) => {
    test.slow();
    const disk = await furnish(scene);
    const squeeze = squeezer(disk, blocks);
    const agency = (...args) => squeeze(args.slice(0, 3).join(' '), () => disk.honk('agency', ...args));
    const worktree = 'shop/.agency/worktrees/1-demo';

    await agency('init');
    await agency('new', 'demo', '--prompt', 'word '.repeat(WORDS));
    await agency('start', 'demo');
    await agency('stop', 'demo');
    await disk.sh(WORK, worktree);
    await agency('diff', 'demo', '--stat');
    await agency('merge', 'demo', '--squash');
    await disk.sh('git rm -q file3; git commit -qm Later', worktree);
    await agency('merge', 'demo');
    for (const removal of [['gc'], ['rm', 'demo']]) {
      await agency(...removal);
      expect(existsSync(`${disk.home}/${worktree}`)).toBe(false);
      await agency('restore', 'demo');
      expect(await disk.sh('cat .env; git status --porcelain', worktree)).toBe('secret');
    }
    expect(await disk.sh('ls; git status --porcelain -uno', 'shop')).toBe('file1\nfile2\nmine\n M mine');

    disk.leave(blocks);
    expect(await disk.honk('agency', 'rm', 'demo', '--force')).toMatchObject({ exitCode: 0 });
    await agency('restore', 'demo');
    expect(await disk.sh('git log -1 --format=%s; git status --porcelain', worktree)).toBe('Later');
  });

  test(`with ${blocks} blocks free, so do the settings, the monitor and the remedies`, async ({ scene }) => {
    test.slow();
    const disk = await furnish(scene);
    const squeeze = squeezer(disk, blocks);
    const watchdog = (...args) => squeeze(args.join(' '), () => disk.honk('watchdog', ...args));
    const startLeaker = () => disk.sh('(exec 11<>/dev/ptmx; exec sleep 600) >/dev/null 2>&1 & echo $!');

    await squeeze('a save', () => disk.run([`${ROOT}/node_modules/.bin/tsx`, '--eval', SAVE]));
    expect(disk.read('config.toml')).toContain('threshold = 9');
    await watchdog('pty', 'daemon', '--start');
    await watchdog('pause');
    await watchdog('resume');
    for (const pid of [await startLeaker(), await startLeaker()]) {
      await scene.adopt(Number(pid));
      await watchdog('pty', 'clean', '--pid', pid);
    }

    const tmux = 'tmux -S "$HOME/tmux"';
    const server = await disk.sh(
      `${tmux} -f /dev/null new -ds spare sleep 600 \\; new -ds old bash --norc \\; display -p '#{pid}'`,
    );
    await scene.adopt(Number(server));
    await disk.sh(`${tmux} send -t old 'seq 1900; echo "last $((6 * 7))"' Enter`);
    await expect.poll(() => disk.sh(`${tmux} capture-pane -pt old`)).toMatch(/last 42\n.*#/);
    scene.ageTerminals();
    await watchdog('pty', 'close', '--pid', server);
    expect(await disk.sh('cat state/closed-panes/*/old-*')).toMatch(/\n1\n2\n[^]*last 42/);
  });
}

test('a disk that fills in mid-merge leaves the checkout as it was', async ({ scene }) => {
  const disk = await furnish(scene);
  await disk.honk('agency', 'run', 'demo', '--agent', 'fake', '--prompt', 'word '.repeat(WORDS));
  await disk.honk('agency', 'stop', 'demo');
  await disk.sh(WORK, 'shop/.agency/worktrees/1-demo');
  // Checking out the second file takes all but four blocks, once.
  const fill =
    'if [ ! -e ../ballast ]; then cat /dev/zero >../ballast; truncate -s -16K ../ballast; fi 2>/dev/null; cat';
  await disk.sh(
    `git commit -qm Other --allow-empty; echo 'file2 filter=fill' >.git/info/attributes; git config filter.fill.smudge '${fill}'`,
    'shop',
  );

  expect((await disk.honk('agency', 'merge', 'demo')).stderr).toContain('found the disk full');
  expectWhole(disk, 'the merge');
  expect(await disk.sh('git status --porcelain -- . ":!.agency"', 'shop')).toBe(' M mine');
  await disk.sh(': >ballast');
  expect(await disk.honk('agency', 'merge', 'demo')).toMatchObject({ stdout: '1 demo Merged', stderr: '' });
});

import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findRisks, mergeIntoBase, removeAndArchive } from '../../../testing/lifecycle.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { hasCodeOf } from '../refusals/refusal.ts';
import { openRepository } from './known-projects.ts';
import { restoreFromArchive } from './restore.ts';
import { stateWithoutSession } from './summary.ts';

// A checkout is modelled as four slots: two files that come and go, and two distant lines of a third. With so few
// values, a history often comes back to where it has been, which is what misleads a merge.
const LINES = { top: 0, bottom: 19 };
const SLOTS = ['one', 'two', ...Object.keys(LINES)];
const RUNS = Number(process.env.HONK_TEST_HISTORIES ?? 16);

function read(folder) {
  const lines = readFileSync(`${folder}/file`, 'utf8').split('\n');
  const valueOf = (slot) => {
    if (slot in LINES) return /^\d+$/.test(lines[LINES[slot]]) ? null : lines[LINES[slot]];
    return existsSync(`${folder}/${slot}`) ? readFileSync(`${folder}/${slot}`, 'utf8').split(' ')[1] : null;
  };
  return Object.fromEntries(SLOTS.map((slot) => [slot, valueOf(slot)]));
}

function write(folder, { slot, value }) {
  if (slot in LINES) {
    const lines = readFileSync(`${folder}/file`, 'utf8').split('\n');
    writeFileSync(`${folder}/file`, lines.with(LINES[slot], value ?? String(LINES[slot] + 1)).join('\n'));
  } else if (value === null) {
    rmSync(`${folder}/${slot}`, { force: true });
  } else {
    writeFileSync(`${folder}/${slot}`, `${slot} ${value}`);
  }
}

const differing = (one, other) => SLOTS.filter((slot) => one[slot] !== other[slot]);
const pick = (state, slots) => Object.fromEntries(slots.map((slot) => [slot, state[slot]]));
const UNSAVED = 'git status --porcelain --ignored; cat ignored draft 2>/dev/null || :; git rev-parse HEAD';

class World {
  commits = [];
  /** What the worktree held when it was removed. */
  away = null;

  static async begin() {
    const repository = makeRepository();
    const folder = worktreeOf(await repository.worked('demo'));
    // `given` is the task as its base was last given it.
    return Object.assign(new World(), repository, { folder, given: read(folder) });
  }

  commitIn(folder, change) {
    write(folder, change);
    const add = "git add -A -- . ':!.agency' ':!draft'";
    return this.sh(
      `${add}; git commit -q --allow-empty -m ${crypto.randomUUID()}; git rev-parse HEAD`,
      folder,
    );
  }

  async commit(change) {
    await this.restore();
    this.commits.push(this.commitIn(this.folder, change));
  }

  commitToBase(change) {
    this.commitIn(this.root, change);
  }

  revert() {
    if (this.sh('git rev-list --count HEAD') === '1') return;
    this.sh('git read-tree -m -u HEAD HEAD~; git commit -q --allow-empty -m Revert');
  }

  async leaveUnsaved({ value }) {
    await this.restore();
    this.sh(`echo ${crypto.randomUUID()} >>${value === null ? 'draft' : 'ignored'}`, this.folder);
  }

  squash() {
    return this.merge(null, true);
  }

  async merge(_change, squash = false) {
    await this.restore();
    const [task, before] = [read(this.folder), read(this.root)];
    const news = differing(this.given, task);
    const failure = await mergeIntoBase(this.find('demo'), { squash, isRunning: false }).then(
      () => null,
      (error) => error,
    );
    const after = read(this.root);
    if (failure) {
      expect([hasCodeOf(failure, 'merge') || failure, after]).toEqual([true, before]);
      const isPlain = news.length > 0 && differing(before, this.given).length === 0;
      if (isPlain) expect(failure.message).toContain('uncommitted changes to draft');
      // As the refusal advises.
      this.sh('rm -f draft', this.folder);
      return;
    }
    expect(after).toEqual({ ...before, ...pick(task, news) });
    this.given = task;
  }

  async gc() {
    if (this.away) return;
    const task = this.find('demo');
    if ((await stateWithoutSession(task)).status !== 'merged') return;
    const [state, base] = [read(this.folder), read(this.root)];
    const news = differing(this.given, state);
    expect(pick(base, news)).toEqual(pick(state, news));
    await this.#remove({});
  }

  async removeInApp() {
    if (!this.away) {
      await this.#remove({ force: true, accepted: await findRisks(this.find('demo'), false) });
    }
  }

  async #remove(removal) {
    const unsaved = this.sh(UNSAVED, this.folder);
    try {
      await removeAndArchive(this.find('demo'), removal);
    } catch (error) {
      expect([hasCodeOf(error, 'wouldLoseWork') || error, this.sh(UNSAVED, this.folder)]).toEqual([
        true,
        unsaved,
      ]);
      return;
    }
    this.away = unsaved;
    this.sh('git reflog expire --expire=now --all; git gc -q --prune=now');
  }

  async restore() {
    if (!this.away) return;
    await restoreFromArchive(openRepository(this.root), { slug: 'demo' });
    expect(this.sh(UNSAVED, this.folder)).toBe(this.away);
    this.away = null;
  }
}

const WEIGHTS = {
  commit: 6,
  squash: 4,
  merge: 2,
  commitToBase: 2,
  revert: 2,
  gc: 3,
  restore: 1,
  leaveUnsaved: 1,
  removeInApp: 1,
};
const move = fc.record({
  name: fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name))),
  slot: fc.constantFrom(...SLOTS),
  value: fc.constantFrom(null, 'on', 'off'),
});

test(
  'in any history, a merge brings exactly what is new, and no commit or unsaved byte goes out of reach',
  async () => {
    const play = async (moves) => {
      const world = await World.begin();
      for (const { name, ...change } of moves) {
        await world[name](change);
        const reachable = world.sh('git rev-list --all');
        expect(world.commits.filter((commit) => !reachable.includes(commit))).toEqual([]);
      }
      await world.restore();
    };
    const history = fc.noBias(fc.array(move, { minLength: 14, maxLength: 14 }));
    await fc.assert(fc.asyncProperty(history, play), { seed: 22, numRuns: RUNS, endOnFailure: true });
  },
  RUNS * 20_000,
);

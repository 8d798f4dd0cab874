import type { TaskAddress } from '../../../contract/tasks/requests.ts';
import { createSerial } from '../../../system/serial.ts';
import { gitFolderOf } from '../git/repository.ts';
import { openRepository } from '../lifecycle/known-projects.ts';
import { refusal } from '../refusals/refusal.ts';
import type { Changes } from './changes.ts';
import type { Located, Registry } from './registry.ts';

/** Requests that change one repository run one after another. */
export class Queues {
  readonly #registry: Registry;
  readonly #changes: Changes;
  readonly #queues = new Map<string, ReturnType<typeof createSerial>>();

  constructor(registry: Registry, changes: Changes) {
    this.#registry = registry;
    this.#changes = changes;
  }

  inRepository<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
    return this.#inTurn(folder, work).finally(() => this.#changes.announce());
  }

  /** Resolves when every change that has been asked for so far is over. */
  async finished(): Promise<void> {
    await Promise.all([...this.#queues.values()].map((inTurn) => inTurn(async () => {})));
  }

  withTask<Result>(address: TaskAddress, work: (located: Located) => Promise<Result>): Promise<Result> {
    return this.lookAt(address, work).finally(() => this.#changes.announce());
  }

  /** For what must see no change half-way, and makes none itself. */
  async lookAt<Result>(address: TaskAddress, work: (located: Located) => Promise<Result>): Promise<Result> {
    if (this.#registry.locate(address).run?.isStranded) {
      throw refusal('repositoryGone', { folder: address.project_root });
    }
    // Found again once it has its turn, since an earlier request may have changed it.
    return this.#inTurn(address.project_root, () => work(this.#registry.locate(address)));
  }

  async #inTurn<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
    const gitFolder = gitFolderOf(openRepository(folder));
    const inTurn = this.#queues.get(gitFolder) ?? createSerial();
    this.#queues.set(gitFolder, inTurn);
    return inTurn(work);
  }
}

import type { AttachParams } from '../../../contract/tasks/requests.ts';
import { refusal } from '../refusals/refusal.ts';
import { PolledAttachment } from './polled-attachment.ts';
import type { Registry } from './registry.ts';
import { runToAttach } from './required-run.ts';

/** The attachments of the `pty.*` methods, by id. */
export class PolledAttachments {
  readonly #registry: Registry;
  readonly #byId = new Map<string, PolledAttachment>();

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  /** Returns the new attachment's id. */
  async open(params: AttachParams): Promise<string> {
    for (const [id, each] of this.#byId) {
      if (each.ended && each.isStale()) this.#byId.delete(id);
    }
    const { session, ssh } = await runToAttach(this.#registry, params);
    if (session.watcher && !params.force) throw refusal('alreadyAttached', {});
    const attachment = new PolledAttachment(session, params.inside);
    session.attach(attachment, params);
    ssh.follow(params.ssh_auth_sock);
    attachment.paint(true);
    const id = crypto.randomUUID();
    this.#byId.set(id, attachment);
    return id;
  }

  /** One whose session has exited can still be read to its end. */
  find(id: string, ifInvalid: 'invalidRead' | 'invalidInput' | 'invalidResize'): PolledAttachment {
    const attachment = this.#byId.get(id);
    const isUsable =
      attachment?.ended === null || (attachment?.ended === 'exited' && ifInvalid === 'invalidRead');
    if (!isUsable) throw refusal(ifInvalid);
    attachment.touch();
    return attachment;
  }

  close(id: string): void {
    const attachment = this.#byId.get(id);
    attachment?.session.detach(attachment);
    attachment?.end({ reason: 'detached' });
    this.#byId.delete(id);
  }
}

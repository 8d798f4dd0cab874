import * as z from 'zod';
import { attachParams, type AttachParams } from '../../../contract/tasks/requests.ts';
import { sizeSchema } from '../../../contract/tasks/terminal.ts';
import { MINUTE_MS } from '../../../contract/units.ts';
import type { RpcMethods } from '../../../system/rpc-server.ts';
import { refusal, type Refusal } from '../errors.ts';
import { parseParams } from './params.ts';
import { PolledAttachment } from './polled-attachment.ts';
import type { Run } from './run.ts';

/** A waiting read keeps its attachment from going stale, so it may not wait for ever. */
const MAX_WAIT_MS = MINUTE_MS;

const idParams = z.object({ attachment_id: z.string() });
const readParams = idParams.extend({
  max_bytes: z.int().positive().nullish(),
  wait_ms: z.int().nonnegative().nullish(),
});
const inputParams = idParams.extend({ data: z.string() });
const resizeParams = idParams.extend(sizeSchema.shape);

export function ptyMethods(findRun: (params: AttachParams) => Promise<Run>): RpcMethods {
  const attachments = new Map<string, PolledAttachment>();

  /** One whose session has exited can still be read to its end. */
  function find(id: string, kind: Refusal): PolledAttachment {
    const attachment = attachments.get(id);
    const isUsable = attachment?.ended === null || (attachment?.ended === 'exited' && kind === 'read');
    if (!isUsable) throw refusal(kind, 'invalid attachment');
    attachment.touch();
    return attachment;
  }

  return {
    async 'pty.attach'(raw) {
      for (const [id, each] of attachments) {
        if (each.ended && each.isStale()) attachments.delete(id);
      }
      const params = parseParams(attachParams, raw);
      const { session, ssh } = await findRun(params);
      if (session.watcher && !params.force) throw refusal('attach', 'session already attached');
      const attachment = new PolledAttachment(session, params.inside);
      session.attach(attachment, params);
      ssh.follow(params.ssh_auth_sock);
      attachment.paint(true);
      const id = crypto.randomUUID();
      attachments.set(id, attachment);
      return { attachment_id: id };
    },
    'pty.read'(raw, hangup) {
      const params = parseParams(readParams, raw);
      return find(params.attachment_id, 'read').read(
        params.max_bytes ?? Infinity,
        Math.min(params.wait_ms ?? 0, MAX_WAIT_MS),
        hangup,
      );
    },
    'pty.input'(raw) {
      const params = parseParams(inputParams, raw);
      const { session } = find(params.attachment_id, 'input');
      const wasTaken = session.write(Buffer.from(params.data));
      if (!wasTaken) throw refusal('input', 'the agent is not reading its input');
      return true;
    },
    'pty.resize'(raw) {
      const params = parseParams(resizeParams, raw);
      find(params.attachment_id, 'resize').session.resize(params);
      return true;
    },
    'pty.detach'(raw) {
      const { attachment_id: id } = parseParams(idParams, raw);
      const attachment = attachments.get(id);
      attachment?.session.detach(attachment);
      attachment?.end({ reason: 'detached' });
      attachments.delete(id);
      return true;
    },
  };
}

import * as z from 'zod';
import { attachParams } from '../../../contract/tasks/requests.ts';
import { sizeSchema } from '../../../contract/tasks/terminal.ts';
import { MINUTE_MS } from '../../../contract/units.ts';
import { PolledAttachment } from '../host/polled-attachment.ts';
import { terminalToAttach } from '../host/registry.ts';
import { refusal } from '../refusals/refusal.ts';
import { hostOperation } from './define.ts';

// A terminal by polling, for other programs. Honk's own clients use the WebSocket at `/attach`.

/** A waiting read keeps its attachment from going stale, so it may not wait for ever. */
const MAX_WAIT_MS = MINUTE_MS;

const idSchema = z.object({ attachment_id: z.string() });

export const ptyAttach = hostOperation({
  method: 'pty.attach',
  request: attachParams,
  response: idSchema,
  async inHost(params, { registry, polled }) {
    for (const [id, each] of polled) {
      if (each.ended && each.isStale()) polled.delete(id);
    }
    if (params.watch) throw refusal('badParams', { cause: 'watch: only the WebSocket at /attach can watch' });
    const { session, ssh } = await terminalToAttach(registry, params);
    if (session.typist && !params.force) throw refusal('alreadyAttached', {});
    const attachment = new PolledAttachment(session, params.inside);
    session.attach(attachment, params);
    ssh?.follow(params.ssh_auth_sock);
    attachment.paint(true);
    const id = crypto.randomUUID();
    polled.set(id, attachment);
    return { attachment_id: id };
  },
});

export const ptyRead = hostOperation({
  method: 'pty.read',
  request: idSchema.extend({
    max_bytes: z.int().positive().nullish(),
    wait_ms: z.int().nonnegative().nullish(),
  }),
  response: z.object({ data: z.string(), eof: z.boolean() }),
  inHost({ attachment_id: id, max_bytes: maxBytes, wait_ms: waitMs }, { polled, hangup }) {
    const attachment = usable(polled.get(id), 'invalidRead');
    return attachment.read(maxBytes ?? Infinity, Math.min(waitMs ?? 0, MAX_WAIT_MS), hangup);
  },
});

export const ptyInput = hostOperation({
  method: 'pty.input',
  request: idSchema.extend({ data: z.string() }),
  response: z.boolean(),
  inHost({ attachment_id: id, data }, { polled }) {
    const wasTaken = usable(polled.get(id), 'invalidInput').session.write(Buffer.from(data));
    if (!wasTaken) throw refusal('inputUnread');
    return true;
  },
});

export const ptyResize = hostOperation({
  method: 'pty.resize',
  request: idSchema.extend(sizeSchema.shape),
  response: z.boolean(),
  inHost({ attachment_id: id, ...size }, { polled }) {
    usable(polled.get(id), 'invalidResize').session.resize(size);
    return true;
  },
});

export const ptyDetach = hostOperation({
  method: 'pty.detach',
  request: idSchema,
  response: z.boolean(),
  inHost({ attachment_id: id }, { polled }) {
    const attachment = polled.get(id);
    attachment?.session.detach(attachment);
    attachment?.end({ reason: 'detached' });
    polled.delete(id);
    return true;
  },
});

/** One whose session has exited can still be read to its end. */
function usable(
  attachment: PolledAttachment | undefined,
  ifNot: 'invalidRead' | 'invalidInput' | 'invalidResize',
): PolledAttachment {
  const isUsable = attachment?.ended === null || (attachment?.ended === 'exited' && ifNot === 'invalidRead');
  if (!isUsable) throw refusal(ifNot);
  attachment.touch();
  return attachment;
}

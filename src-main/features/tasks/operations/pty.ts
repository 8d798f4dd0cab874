import * as z from 'zod';
import { attachParams } from '../../../contract/tasks/requests.ts';
import { sizeSchema } from '../../../contract/tasks/terminal.ts';
import { MINUTE_MS } from '../../../contract/units.ts';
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
  inHost: async (params, { polled }) => ({ attachment_id: await polled.open(params) }),
});

export const ptyRead = hostOperation({
  method: 'pty.read',
  request: idSchema.extend({
    max_bytes: z.int().positive().nullish(),
    wait_ms: z.int().nonnegative().nullish(),
  }),
  response: z.object({ data: z.string(), eof: z.boolean() }),
  inHost({ attachment_id: id, max_bytes: maxBytes, wait_ms: waitMs }, { polled, hangup }) {
    const attachment = polled.find(id, 'invalidRead');
    return attachment.read(maxBytes ?? Infinity, Math.min(waitMs ?? 0, MAX_WAIT_MS), hangup);
  },
});

export const ptyInput = hostOperation({
  method: 'pty.input',
  request: idSchema.extend({ data: z.string() }),
  response: z.boolean(),
  inHost({ attachment_id: id, data }, { polled }) {
    const wasTaken = polled.find(id, 'invalidInput').session.write(Buffer.from(data));
    if (!wasTaken) throw refusal('inputUnread');
    return true;
  },
});

export const ptyResize = hostOperation({
  method: 'pty.resize',
  request: idSchema.extend(sizeSchema.shape),
  response: z.boolean(),
  inHost({ attachment_id: id, ...size }, { polled }) {
    polled.find(id, 'invalidResize').session.resize(size);
    return true;
  },
});

export const ptyDetach = hostOperation({
  method: 'pty.detach',
  request: idSchema,
  response: z.boolean(),
  inHost({ attachment_id: id }, { polled }) {
    polled.close(id);
    return true;
  },
});

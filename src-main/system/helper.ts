import { existsSync } from 'node:fs';
import * as z from 'zod';
import { unpackedFile } from './installation.ts';

const PROTOCOL_VERSION = 1;
const lineSchema = z.object({ v: z.number(), type: z.string(), data: z.unknown() });

export function findHelper(): string {
  const helper = process.env.HONK_HELPER || unpackedFile('dist', 'native', 'honk-helper');
  if (existsSync(helper)) return helper;
  throw new Error(
    'the helper is missing. Use the packaged app, or run `xcode-select --install` and then `npm run build` in a clone',
  );
}

export function parseHelperLine<Schema extends z.ZodType>(
  line: string,
  type: string,
  schema: Schema,
): z.infer<Schema> {
  let message: z.infer<typeof lineSchema>;
  try {
    message = lineSchema.parse(JSON.parse(line));
  } catch (cause) {
    throw new Error('the helper printed garbage', { cause });
  }
  if (message.v !== PROTOCOL_VERSION) {
    throw new Error(`the helper speaks version ${message.v}, not ${PROTOCOL_VERSION}; build it again`);
  }
  const data = schema.safeParse(message.data);
  if (message.type !== type || !data.success) {
    throw new Error(`the helper printed a malformed "${type}" line`);
  }
  return data.data;
}

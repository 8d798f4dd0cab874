import { createReadStream } from 'node:fs';
import { getStreamAsBuffer, MaxBufferError } from 'get-stream';
import { MAX_PROMPT_KIB, PROMPT_TOO_LONG } from '../../../../contract/tasks/requests.ts';
import { errorMessage } from '../../../../contract/text/display-text.ts';
import { KIB } from '../../../../contract/units.ts';
import { refusal } from '../../../../features/tasks/refusals/refusal.ts';

/** `-` is standard input. */
export async function readPromptFile(file: string): Promise<string> {
  try {
    const stream = file === '-' ? process.stdin : createReadStream(file);
    const bytes = await getStreamAsBuffer(stream, { maxBuffer: MAX_PROMPT_KIB * KIB });
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    if (error instanceof MaxBufferError) throw refusal('badParams', { cause: PROMPT_TOO_LONG });
    throw refusal('promptUnreadable', { file, cause: errorMessage(error) });
  }
}

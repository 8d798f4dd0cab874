import { askTool, toolFailure, type DarwinTools } from './darwin-tools.ts';

// The bits of a signature's flags that keep debuggers out, from xnu's osfmk/kern/cs_blobs.h.
const CS_RESTRICT = 0x800;
const CS_RUNTIME = 0x1_0000;

const ALLOWS_DEBUGGERS = /<key>(?:com\.apple\.security\.)?get-task-allow<\/key>\s*<true\s*\/>/;

/** Why this file's signature keeps a debugger out, or null when it does not. Rejects when that is unknown. */
export async function whySignatureForbids(executable: string, tools: DarwinTools): Promise<string | null> {
  // The description comes on stderr, and the entitlements on stdout.
  const answer = await askTool(tools.codesign, ['-d', '-v', '--entitlements', '-', '--xml', executable]);
  const { exitCode, stdout: entitlements, stderr: description } = answer;
  if (exitCode !== 0 && description.endsWith('code object is not signed at all')) return null;
  if (exitCode !== 0) throw toolFailure('codesign', answer);
  const flags = /^CodeDirectory .*\bflags=(0x[\da-f]+)/m.exec(description)?.[1];
  if (flags === undefined) throw new Error('codesign did not print the signature’s flags');

  if (/^Platform identifier=/m.test(description) && !(await isSipOff(tools))) {
    return 'it is part of macOS, where System Integrity Protection lets no debugger in';
  }
  if (ALLOWS_DEBUGGERS.test(entitlements)) return null;
  if (Number(flags) & CS_RUNTIME) {
    return 'its makers signed it as hardened, without the get-task-allow entitlement that lets a debugger in';
  }
  return Number(flags) & CS_RESTRICT ? 'its makers signed it as restricted, which keeps debuggers out' : null;
}

async function isSipOff({ csrutil }: DarwinTools): Promise<boolean> {
  const { stdout } = await askTool(csrutil, ['status']);
  return stdout.includes('status: disabled');
}

/** One field of `/proc/PID/status`. Null when the file could not be read, or this kernel has no such field. */
export function statusField(status: string | null, name: string): string | null {
  return new RegExp(`^${name}:[ \\t]*(.*)$`, 'm').exec(status ?? '')?.[1] ?? null;
}

export function hasBit(status: string | null, name: string, bit: number): boolean {
  const mask = BigInt(`0x${statusField(status, name) ?? 0}`);
  return (mask & (BigInt(1) << BigInt(bit))) !== BigInt(0);
}

export function hasSignal(status: string | null, name: 'SigCgt' | 'SigIgn', signal: number): boolean {
  return hasBit(status, name, signal - 1);
}

/** As JSON, with each command line in it replaced by its outline, which has no values. */
export function stringifyForStorage(data: unknown): string {
  return JSON.stringify(data, (_key, value: unknown) =>
    hasOutline(value) ? { ...value, command: value.command_outline } : value,
  );
}

function hasOutline(value: unknown): value is { command_outline: string } {
  return typeof value === 'object' && value !== null && 'command_outline' in value;
}

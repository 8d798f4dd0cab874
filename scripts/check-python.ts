// usage: tsx scripts/check-python.ts [--write]
// Lints the debuggers' scripts, and checks or rewrites their format. This Ruff needs no Python.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PositionEncoding, Workspace, type Diagnostic } from '@astral-sh/ruff-wasm-nodejs';

const ruff = new Workspace(
  // The oldest that a supported debugger embeds.
  { 'line-length': 110, 'target-version': 'py38', lint: { select: ['E', 'F', 'W', 'B'] } },
  PositionEncoding.Utf16,
);
const files = ['src-main', 'e2e'].flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.py'))
    .map((name) => path.join(folder, name)),
);

const faults: string[] = [];
for (const file of files) {
  const source = readFileSync(file, 'utf8');
  const formatted = ruff.format(source);
  if (process.argv.includes('--write')) writeFileSync(file, formatted);
  else if (formatted !== source) faults.push(`${file}: not formatted; run npm run format`);
  const diagnostics: Diagnostic[] = ruff.check(formatted);
  faults.push(
    ...diagnostics.map(({ start_location: at, code, message }) => `${file}:${at.row}: ${code} ${message}`),
  );
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;

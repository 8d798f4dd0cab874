import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { onTestFinished, vi } from 'vitest';

/** Puts these shell scripts first on the PATH. `calls` has how they were run, and `said` what the script printed. */
export function standIns(scene, scripts) {
  const [bin, record] = [`${scene.home}/stand-ins`, `${scene.home}/calls`];
  mkdirSync(bin, { recursive: true });
  for (const [name, script] of Object.entries(scripts)) {
    const text = `#!/bin/sh\nHOME='${scene.home}'\necho "${name} $*" >> '${record}'\n${script}\n`;
    writeFileSync(`${bin}/${name}`, text, { mode: 0o755 });
  }
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  const lines = [];
  for (const level of ['log', 'warn']) {
    vi.spyOn(console, level).mockImplementation((line) => lines.push(line));
  }
  onTestFinished(() => vi.restoreAllMocks());
  return {
    calls: () => (existsSync(record) ? readFileSync(record, 'utf8').trim().split('\n') : []),
    said: () => lines.join('\n'),
  };
}

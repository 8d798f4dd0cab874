import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { processKey } from '../../contract/processes/process.ts';
import type { Cache } from '../../contract/terminals/cache.ts';
import type { Forecast } from '../../contract/terminals/history.ts';
import type { Usage } from '../../contract/terminals/usage.ts';
import { errorMessage } from '../../contract/text/display-text.ts';
import { stringifyForStorage } from '../../contract/text/for-storage.ts';
import { stateFile, stateFolder } from '../../system/paths.ts';
import { PRIVATE_FILE, writeWhole } from '../../system/whole-file.ts';

/** Writes `pty-cache.json`, which readers find either whole or as it was. */
export class CacheFile {
  warning: string | null = null;
  #scanNumber = 0;
  #firstSeen = new Map<string, string>();

  write(usage: Usage, time: number, intervalSecs: number, forecast: Forecast | null): void {
    const file = stateFile('cache');
    const timestamp = new Date(time).toISOString();
    const processes = usage.processes.map((each) => ({
      first_seen: this.#firstSeen.get(processKey(each)) ?? timestamp,
      last_seen: timestamp,
      ...each,
    }));
    this.#firstSeen = new Map(processes.map((each) => [processKey(each), each.first_seen]));
    this.#scanNumber++;
    const ofScan = { timestamp, scan_number: this.#scanNumber, scan_interval: intervalSecs };
    const cache: Cache = { version: 1, ...ofScan, ...usage, forecast, processes };
    try {
      if (this.#scanNumber === 1) removeLeftovers(file);
      writeWhole(file, stringifyForStorage(cache), { mode: PRIVATE_FILE, flush: false });
      this.warning = null;
    } catch (error) {
      const cause = (error as NodeJS.ErrnoException).code ?? errorMessage(error);
      this.warning = `${file} cannot be written: ${cause}.`;
    }
  }
}

/** A monitor that was killed while writing leaves its temporary file behind. */
function removeLeftovers(file: string): void {
  for (const name of readdirSync(stateFolder())) {
    if (name.startsWith(path.basename(file)) && /\.\d+$/.test(name)) rmSync(path.join(stateFolder(), name));
  }
}

import type { LoadedSettings } from '../../contract/settings/settings.ts';
import type { ProtectEntry } from './protect-list.ts';

/** Who is asking, and under which settings. */
export interface Policy extends LoadedSettings {
  self: { pid: number; uid: number; home: string };
  protectList: ProtectEntry[];
  /** When set, only processes working under this folder may be ended. */
  scope: string | null;
}

import * as z from 'zod';
import {
  conflictSchema,
  editSchema,
  protectedSchema,
  settingsPageSchema,
  withSecretMasked,
} from '../../contract/settings/editing.ts';
import { save } from '../../settings/save.ts';
import { webhookStamp } from '../../settings/webhook-stamp.ts';
import { settingsFile } from '../../system/paths.ts';
import { readProtectList } from '../processes/protect-list.ts';
import { nameOf } from '../processes/scan.ts';
import { nothing, operation } from './operation.ts';

export const settings = operation({
  surfaces: ['dashboard'],
  request: nothing,
  response: settingsPageSchema,
  async run(_request, { scanner }) {
    const loaded = scanner.settings();
    return {
      settings: withSecretMasked(loaded.settings),
      webhook_stamp: webhookStamp(loaded.settings),
      problem: loaded.problem,
      is_last_good: loaded.isLastGood ?? false,
      file: settingsFile(),
    };
  },
});

/** Returns the conflicts; when there are any, nothing was saved. */
export const saveSettings = operation({
  surfaces: ['dashboard'],
  request: z.array(editSchema),
  response: z.array(conflictSchema),
  async run(edits, { monitor }) {
    const conflicts = save(edits);
    await monitor.rescan();
    return conflicts;
  },
});

/** Posts to the webhook that the monitor is using. Its status in the snapshot says how that went. */
export const testWebhook = operation({
  surfaces: ['dashboard'],
  request: nothing,
  response: nothing,
  async run(_request, { monitor }) {
    await monitor.outlets.testWebhook();
    await monitor.rescan(); // The cache has its warning too.
  },
});

/** What each of these entries would protect now, whether or not it is saved yet. */
export const tryProtectList = operation({
  surfaces: ['dashboard'],
  request: z.array(z.string().min(1)),
  response: z.array(protectedSchema),
  async run(entries, { scanner }) {
    const scan = await scanner.scan('quick');
    return readProtectList(entries).map(({ text, covers }) => {
      const matches = scan.tree.all.filter((each) => covers(each, scan.label(each)));
      const names = new Set(matches.map((each) => nameOf(scan, each)));
      return { entry: text, process_count: matches.length, names: [...names] };
    });
  },
});

import { settingsChangesSchema, settingsPageSchema } from '../contract/settings/editing.ts';
import { settingsFile } from '../settings/paths.ts';
import { nothing, operation } from './operation.ts';

export const settings = operation({
  surfaces: ['dashboard'],
  request: nothing,
  response: settingsPageSchema,
  async run(_request, { scanner }) {
    const loaded = scanner.settings();
    const { integrations: _secret, ...editable } = loaded.settings;
    return { settings: editable, problem: loaded.problem, file: settingsFile() };
  },
});

export const saveSettings = operation({
  surfaces: ['dashboard'],
  request: settingsChangesSchema,
  response: nothing,
  async run(changes, { monitor }) {
    // Loaded on use, since the daemon never needs the TOML writer.
    const { save } = await import('../settings/save.ts');
    save(changes);
    await monitor.rescan();
  },
});

import * as z from 'zod';
import { settingsSchema } from './settings.ts';

/** The dashboard never sees or sets the integrations, which hold a secret and send data out. */
const editableSchema = settingsSchema.omit({ integrations: true });
export type EditableSettings = z.infer<typeof editableSchema>;

export const settingsPageSchema = z.object({
  settings: editableSchema,
  problem: z.string().nullable(),
  file: z.string(),
});
export type SettingsPage = z.infer<typeof settingsPageSchema>;

/** The values are checked once they are merged into the file. */
export const settingsChangesSchema = z.partialRecord(
  editableSchema.keyof(),
  z.record(z.string(), z.union([z.number(), z.boolean(), z.array(z.string())])),
);
export type SettingsChanges = z.infer<typeof settingsChangesSchema>;

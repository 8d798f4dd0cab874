/** The titles of Honk's background services. */
export const SERVICE_TITLES = ['honk-daemon', 'honk-sessions'] as const;
export type ServiceTitle = (typeof SERVICE_TITLES)[number];

/**
 * On macOS libuv would also check the process in with LaunchServices, as the app whose binary runs it. That
 * leaves a dead tile in the Dock, and Finder may then take it for the running app. So there it keeps its
 * command line, and is known by its script's name.
 */
export function setTitle(title: ServiceTitle, platform: NodeJS.Platform = process.platform): void {
  if (platform !== 'darwin') process.title = title;
}

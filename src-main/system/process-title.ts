/** The titles of Honk's background services. */
export type ServiceTitle = 'honk-daemon' | 'honk-sessions';

/**
 * On macOS libuv would also check the process in with LaunchServices, as the app whose binary runs it. That
 * leaves a dead tile in the Dock, and Finder may then take it for the running app. So there it keeps its
 * command line, and is known by its script's name.
 */
export function setTitle(title: ServiceTitle, platform: NodeJS.Platform = process.platform): void {
  if (platform !== 'darwin') process.title = title;
}

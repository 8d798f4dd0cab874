/** Honk's state names the user's processes and their commands, so nobody else may read it. */
export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;
/** Gives `PRIVATE_FILE` to what cannot be created with a mode, such as a socket. */
export const PRIVATE_UMASK = 0o177;

export const READABLE_FILE = 0o644;
export const EXECUTABLE_FILE = 0o755;

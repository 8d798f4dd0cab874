export const PRIVATE_FILE = 0o600;

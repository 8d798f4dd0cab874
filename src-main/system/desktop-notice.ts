interface Notice {
  title: string;
  body: string;
}

/** Notifies through the system's own tool, for the daemon and for when Electron cannot. It may be absent. */
export async function showDesktopNotice(notice: Notice): Promise<void> {
  const { execa } = await import('execa');
  const run = execa({ timeout: 10_000, reject: false, stdio: 'ignore' });
  if (process.platform === 'darwin') await run('/usr/bin/osascript', osascriptArguments(notice));
  else
    await run('notify-send', [
      '--app-name=Honk',
      '--',
      notice.title,
      escapeMarkup(notice.body).replaceAll('\\', '\\\\'),
    ]);
}

/** The text travels as arguments, so nothing in it can become AppleScript or an option. */
export function osascriptArguments({ title, body }: Notice): string[] {
  const script = [
    'on run argv',
    'display notification (item 2 of argv) with title (item 1 of argv)',
    'end run',
  ];
  return [...script.flatMap((line) => ['-e', line]), '--', title, body];
}

/** Linux's notification daemons and Slack both read these three as markup. */
export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

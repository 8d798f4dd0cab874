import { Menu, type BrowserWindow } from 'electron';

/** Electron has none of its own. A terminal counts as editable, and offers its selection like any other text. */
export function offerContextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, editFlags }) => {
    if (!isEditable && !editFlags.canCopy) return;
    const { webContents } = window;
    // Electron's menu roles would show Ctrl+C and Ctrl+V: in a terminal those go to the agent.
    const menu = Menu.buildFromTemplate([
      { label: 'Copy', enabled: editFlags.canCopy, click: () => webContents.copy() },
      { label: 'Paste', enabled: isEditable, click: () => webContents.paste() },
    ]);
    menu.popup({ window });
  });
}

// Runs the real app, and opens its popover and an empty window in turn for each line of input: "honk" or "peer".
// It answers with the time from the click to the first frame after the window has shown.
const { once } = require('node:events');
const { createInterface } = require('node:readline');
const { app, BrowserWindow, Tray } = require('electron');

const [appScript, emptyPage] = process.argv.slice(2);

const { on } = Tray.prototype;
let clickTray;
Tray.prototype.on = function (event, listener) {
  if (event === 'click') {
    clickTray = () => listener({});
    console.log('ready');
  }
  return on.call(this, event, listener);
};
require(appScript);

function openEmptyWindow() {
  const window = new BrowserWindow({ width: 380, height: 400, frame: false, show: false });
  window.once('ready-to-show', () => window.show());
  void window.loadFile(emptyPage);
}

createInterface(process.stdin).on('line', async (which) => {
  const created = once(app, 'browser-window-created');
  const start = performance.now();
  if (which === 'honk') clickTray();
  else openEmptyWindow();
  const [, window] = await created;
  await once(window, 'show');
  await window.webContents.executeJavaScript('new Promise(requestAnimationFrame)');
  console.log(performance.now() - start);
  window.close();
});

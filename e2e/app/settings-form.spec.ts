import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, launchApp, test, visit } from '../support/app.ts';
import { receiveStatsd, serveOnLoopback } from '../support/loopback.ts';
import { expectAccessible } from '../support/screens.ts';

const saveButton = (page) => page.getByRole('button', { name: 'Save', exact: true });
const expectSaved = (page) => expect(page.getByText('Saved', { exact: true })).toBeVisible();

test('the webhook and metrics are set, tested and followed live, and the secret stays in the file', async ({
  scene,
}) => {
  const hook = await serveOnLoopback(scene, (response) =>
    response.writeHead(response.req.url === '/s3cret-right' ? 200 : 404).end(),
  );
  const taken = await serveOnLoopback(scene, () => {});
  scene.settings(`[integrations]\nwebhook_url = "${hook.url}/s3cret-wrong"\nmetrics_port = ${taken.port}\n`);
  const { page, errors } = await launchApp(scene);
  await visit(page, 'Settings');
  const [url, port] = [page.getByLabel('Webhook URL'), page.getByLabel('Metrics port')];
  await expect(url).toHaveValue(`${hook.url}/••••`);
  await expect(port).toHaveAccessibleDescription(/is taken/);
  await page.getByRole('button', { name: 'Send a test' }).click();
  await expect(url).toHaveAccessibleDescription(/The webhook failed \(HTTP 404\)/);
  await expect.poll(() => scene.cache().warnings.join()).toContain('The webhook failed');
  await expectAccessible(page, 'integrations-failing');

  await url.fill(`${hook.url}/••••x`);
  await page.getByRole('button', { name: 'Save and send a test' }).click();
  await expect(url).toHaveAccessibleDescription(/must be given whole/);
  await url.fill(`http://me:s3cret@127.0.0.1:${hook.port}/s3cret-right`);
  taken.close();
  await saveButton(page).click();
  await expect(url).toHaveValue(`http://••••@127.0.0.1:${hook.port}/••••`);
  await expect(url).toHaveAccessibleDescription(/No post has been tried/);
  await expect(port).toHaveAccessibleDescription(new RegExp(`Serving ${taken.url}/metrics`));
  expect(scene.cache().warnings.join()).not.toContain('webhook');
  expect(statSync(scene.config).mode & 0o777).toBe(0o600);
  await page.getByRole('button', { name: 'Send a test' }).click();
  await expect(url).toHaveAccessibleDescription(/Delivered/);
  expect(hook.bodies).toMatchObject(Array(2).fill({ text: expect.stringContaining('A test from Honk') }));
  await expectAccessible(page, 'integrations');

  await test.step('a test saves only its own field, and asks about a URL that changed under its mask', async () => {
    const autoKill = page.getByLabel('End abandoned agents above');
    await autoKill.fill('5');
    await url.fill(`${hook.url}/s3cret-right`);
    scene.settings(readFileSync(scene.config, 'utf8').replace('s3cret-right', 's3cret-by-hand'));
    await page.getByRole('button', { name: 'Save and send a test' }).click();
    await page.getByRole('dialog').getByRole('button', { name: /mine/ }).click();
    await expect(url).toHaveValue(`${hook.url}/••••`);
    expect(readFileSync(scene.config, 'utf8')).not.toContain('auto_kill');
    await expect(autoKill).toHaveAccessibleDescription(/not in force until you save. For now: 0/);
    await autoKill.fill('0');
    await expect(saveButton(page)).toBeDisabled();
  });

  const known = await page.evaluate(async () => [
    document.body.innerHTML,
    { ...localStorage },
    await window.honk.request('snapshot'),
    await window.honk.request('settings'),
  ]);
  expect(JSON.stringify([known, scene.cache()])).not.toContain('s3cret');
  await url.fill('');
  await port.fill('0');
  await saveButton(page).click();
  for (const field of [url, port]) await expect(field).toHaveAccessibleDescription(/Off\.$/);
  expect(errors).toEqual([]);
});

test('a fault shows beside its field and in view, and no edit is dropped in silence', async ({ scene }) => {
  const opened = `${scene.home}/opened`;
  mkdirSync(`${scene.home}/bin`);
  writeFileSync(`${scene.home}/bin/code`, `#!/bin/sh\nprintf %s "$1" > '${opened}'`, { mode: 0o755 });
  scene.env.SHELL = '/bin/bash';
  writeFileSync(`${scene.home}/.bash_profile`, 'PATH="$HOME/bin:$PATH"');
  const { app, page } = await launchApp(scene);
  await visit(page, 'Settings');

  await test.step('the button makes the file and opens it', async () => {
    await page.getByRole('button', { name: 'Open the file' }).click();
    await expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8')).toBe(scene.config);
    expect(readFileSync(scene.config, 'utf8')).toMatch(/^# /);
  });

  await test.step('faults', async () => {
    for (const [label, value, fault] of [
      [
        'End abandoned agents above',
        '',
        '“End abandoned agents above” must be a whole number from 0 to 100000.',
      ],
      ['Warn above', '95', '“Warn above” must not be above the critical level, 90.'],
      ['Webhook URL', 'hooks.example', '“Webhook URL” must be an http or https URL, or empty for none.'],
    ]) {
      await page.getByLabel(label).fill(value);
      await page.locator('main').evaluate((main) => main.scrollTo(0, 0));
      await saveButton(page).click();
      const alert = page
        .getByRole('listitem')
        .filter({ has: page.getByLabel(label) })
        .getByRole('alert');
      await expect(alert).toHaveText(fault);
      await expect(alert).toBeInViewport({ ratio: 1 });
      await expect(page.getByLabel(label)).toBeFocused();
      if (label === 'Warn above') await expectAccessible(page, 'settings-fault');
      await page.getByRole('button', { name: 'Discard' }).click();
    }
  });

  await test.step('a list grows, and a file with inverted levels takes other edits', async () => {
    scene.settings('[alerts]\npool_warning_percent = 95\n');
    await expect(page.getByLabel('Warn above')).toHaveValue('95');
    await page.getByLabel('Ignore').fill(Array.from({ length: 12 }, (_, index) => `app${index}`).join('\n'));
    expect(await page.getByLabel('Ignore').evaluate((list) => list.scrollHeight - list.clientHeight)).toBe(0);
    await saveButton(page).click();
    await expectSaved(page);
  });

  await test.step('what is typed while a save is under way stays', async () => {
    await page.getByLabel('Leak threshold').fill('7');
    await page.evaluate(() => {
      const state = document.querySelector('output');
      const observer = new MutationObserver(() => {
        if (state.textContent !== 'Saving…') return;
        observer.disconnect();
        document.execCommand('insertText', false, '1');
      });
      observer.observe(state, { characterData: true, childList: true, subtree: true });
    });
    await page.keyboard.press('Enter');
    await expect.poll(() => scene.cache().threshold).toBe(7);
    await expect(page.getByText('Not saved yet')).toBeVisible();
    await expect(page.getByLabel('Leak threshold')).toHaveValue('71');
  });

  await test.step('and so does what was typed before the window closed', async () => {
    await page.getByLabel('Webhook URL').fill('http://127.0.0.1/s3cret');
    await visit(page, 'Overview');
    await expect(page.getByRole('button', { name: 'Settings' })).toContainText('edited');
    await page.close();
    const [again] = await Promise.all([app.waitForEvent('window'), scene.honk(['app'], { reject: true })]);
    await visit(again, 'Settings');
    await expect(again.getByText('The webhook URL that you typed was not saved')).toBeVisible();
    expect(await again.evaluate(() => JSON.stringify(localStorage))).not.toContain('s3cret');
    await expectAccessible(again, 'settings-unsaved');
    await saveButton(again).click();
    await expect.poll(() => scene.cache().threshold).toBe(71);
  });
});

test('a format and StatsD are set in the form, on a file whose number is in quotes', async ({ scene }) => {
  const hook = await serveOnLoopback(scene, (response) => response.end());
  const statsd = await receiveStatsd(scene);
  scene.settings('[pty]\nthreshold = "7"\nscan_interval_secs = "1"\n');
  const { page, errors } = await launchApp(scene);
  await visit(page, 'Settings');
  await expect(page.getByLabel('Leak threshold')).toHaveValue('7');
  await page.getByLabel('Webhook URL').fill(`${hook.url.toUpperCase()}/topic`);
  await page.getByLabel('Webhook format').selectOption('ntfy');
  await page.getByRole('button', { name: 'Save and send a test' }).click();
  await expect.poll(() => hook.bodies).toEqual(['Alerts will arrive here.']);

  const address = page.getByLabel('StatsD address');
  await page.getByLabel('Leak threshold').fill('9');
  await address.fill(`${statsd.address}\u200b`);
  await saveButton(page).click();
  await expect(address).toHaveAccessibleDescription(/has an invisible character \(U\+200B/);
  await address.fill(statsd.address);
  await saveButton(page).click();
  await expect(address).toHaveAccessibleDescription(/Sending/);
  expect(statsd.lines()).toEqual(expect.arrayContaining(['honk.scan_success:1|g', 'honk.ptys.leaked:0|g']));
  expect(readFileSync(scene.config, 'utf8')).toContain('threshold = 9\nscan_interval_secs = "1"\n');
  await statsd.close();
  await expect(address).toHaveAccessibleDescription(/Nothing listens.*and the address/);
  await expect.poll(() => scene.cache().warnings.join()).toContain('did not reach StatsD');
  await address.scrollIntoViewIfNeeded();
  await expectAccessible(page, 'integrations-statsd');
  expect(errors).toEqual([]);
});
